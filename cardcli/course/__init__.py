"""A course: from a learning system's export of hand-ins back to its gradebook."""
