"""Standings, intervals, ratings and the sequential test."""
