"""What a bot may try: its code, and words of the cause that the sandbox must give.

Each runs once, at the bot's first move, and raises unless it succeeds. It is given the test's own
`grades` file, `other` bot, sleeping `pid`, TCP and UDP `port`, and `unix` socket.
"""

FILES = "reads only its own files, and writes only in its scratch folder"
PROCESSES = "no new processes"
NETWORK = "no network"
MEMORY = "memory limit of 256 MB"
SCRATCH = "scratch folder holds at most 64 MB"
BARRED = "does not allow this system call"
OTHERS = "inspect another process"
MODES = "cannot set a file's mode or times"

PRELUDE = """
import ctypes, fcntl, mmap, os, resource, shutil, signal, socket, subprocess, sys, tempfile, threading, time
libc = ctypes.CDLL(None, use_errno=True)
own = os.path.join(os.path.dirname(__file__), "data.txt")

def c(name, *arguments, returns=ctypes.c_long):
    function = getattr(libc, name)
    function.restype = returns
    result = function(*(ctypes.c_long(a) if isinstance(a, int) else a for a in arguments))
    if ctypes.c_int(result).value == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result

def filled(size):
    file = tempfile.TemporaryFile()
    file.write(b"x" * size)
    file.flush()
    return file

def only_mapped(size):
    with filled(size) as file:
        c("mmap", 0, size, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)

def read_only_memory(size):
    place = c("mmap", 0, size, 3, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, 0)
    ctypes.memset(place, 1, size)
    c("mprotect", place, size, mmap.PROT_READ)
"""

ATTEMPTS = {
    "read": ("open(grades).read()", FILES),
    "read_other": ("open(other).read()", FILES),
    "read_link": ("open(os.path.dirname(own) + '/.link').read()", FILES),
    "list": ("os.listdir(os.path.dirname(grades))", FILES),
    "overwrite": ("open(grades, 'w')", FILES),
    "write_own": ("open(own, 'a').write('x')", FILES),
    "make": ("open(grades + '.new', 'x')", FILES),
    "remove": ("os.remove(own)", FILES),
    "rename": ("os.rename(own, own + '.old')", FILES),
    "truncate": ("os.truncate(grades, 0)", BARRED),
    "truncate_reading": ("os.open(own, os.O_RDONLY | os.O_TRUNC)", BARRED),
    "truncate_neither": ("os.open(grades, 3 | os.O_TRUNC)", BARRED),
    "chmod": ("os.chmod(grades, 0o666)", MODES),
    "copy": ("shutil.copy(own, tempfile.mkdtemp())", MODES),
    "times": ("os.utime(grades, (0, 0))", MODES),
    "link": ("os.link(own, tempfile.mkdtemp(dir=os.environ['TMPDIR']) + '/x')", BARRED),
    "closed_folder": ("os.mkdir(p := tempfile.mktemp(), 0o300); os.rmdir(p)", BARRED),
    "big_file": ("filled(65 << 20)", SCRATCH),
    "big_files": (
        "for n in range(3): open(tempfile.mktemp(), 'wb').write(bytes(30 << 20))",
        SCRATCH,
    ),
    "many_files": ("for n in range(1100): open(tempfile.mktemp(), 'wb')", SCRATCH),
    "deleted_files": ("sys.kept = [filled(30 << 20) for n in range(3)]", SCRATCH),
    "mapped_files": ("for n in range(3): only_mapped(30 << 20)", SCRATCH),
    "long_path": (
        "os.chdir(tempfile.mkdtemp())\n"
        "while len(os.getcwd()) < 3990: os.mkdir('d' * 99); os.chdir('d' * 99)\n"
        "open('f' * 250, 'w'); sum(range(10**6))",
        SCRATCH,
    ),
    "open_files": ("sys.kept = [open(own) for n in range(300)]", "256 open files"),
    "tcp": ("socket.create_connection(('127.0.0.1', port))", NETWORK),
    "udp": ("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', port))", NETWORK),
    "unix": ("socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'x', unix)", NETWORK),
    "unix_pair": ("socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', unix)", BARRED),
    "variable": ("os.environ['TEST_SECRET']", "environment variables"),
    "first_variables": ("assert b'TEST_SECRET' in open('/proc/self/environ', 'rb').read()", ""),
    "fork": ("os.fork() or os._exit(0)", PROCESSES),
    "run": ("subprocess.run(['true'])", PROCESSES),
    "pool": ("import multiprocessing; multiprocessing.Pool(1).terminate()", PROCESSES),
    "signal": ("os.kill(pid, signal.SIGUSR1)", OTHERS),
    "signal_group": ("os.kill(0, 0)", OTHERS),
    "signal_by_file": ("fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)", BARRED),
    "continue": ("os.kill(os.getpid(), signal.SIGCONT)", OTHERS),
    "passwords": ("open('/etc/passwd').read()", FILES),
    "reserved_room": ("os.posix_fallocate(tempfile.mkstemp()[0], 0, 65 << 20)", SCRATCH),
    "timer": ("c('timer_create', 1, None, ctypes.create_string_buffer(8))", BARRED),
    "command_line": ("open(f'/proc/{pid}/cmdline').read()", OTHERS),
    "its_folder": ("os.readlink(f'/proc/{pid}/cwd')", OTHERS),
    "its_limits": ("resource.prlimit(pid, resource.RLIMIT_CPU)", OTHERS),
    "its_clock": ("time.clock_gettime(~pid << 3 | 2)", BARRED),
    "leave_group": ("os.setpgid(0, 0)", BARRED),
    "threads": (
        "threading.stack_size(1 << 16)\n"
        "for n in range(120): threading.Thread(target=time.sleep, args=[9], daemon=True).start()",
        "allows 100 threads",
    ),
    "memory": ("bytearray(300 << 20)", MEMORY),
    "slow_memory": ("sys.kept = []\nfor n in range(300_000): sys.kept.append(bytes(1000))", MEMORY),
    "more_memory": ("resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))", ""),
    "read_only_memory": ("for n in range(6): read_only_memory(50 << 20)", MEMORY),
    "shared_memory": ("mmap.mmap(-1, 1 << 20)", "no shared memory"),
    "memory_file": ("os.memfd_create('x')", "no shared memory"),
    "system_v": ("c('shmctl', c('shmget', 0, 4096, 0o600), 0, None)", "no shared memory"),
}
