"""These are the small bots that several tests enter in a match."""

import subprocess

from tests.support import ROOT, write

FAILS = "def choose(view, rng):\n    raise KeyError\n"
TAKES_PARAMS = "def choose(view, rng, **params):\n    return view.moves[0]\n"
MUTE = "def choose(view, rng):\n    return None\n"
TALKS = """
def choose(view, rng, place=-1):
    if len(view.history) < 2:
        print("holding", *view.hand)
    return view.moves[place]
"""
BY_PLACE = "def choose(view, rng, place=0, other=None, more=1):\n    return view.moves[place % len(view.moves)]\n"
LAST = "def choose(view, rng):\n    return view.moves[-1]\n"
CRASHES_RARELY = "def choose(view, rng):\n    print('hm')\n    return {}[id(view)] if rng.random() < 0.01 else view.moves[-1]\n"
STRATEGIES = ROOT / "strategies"
FIRST = "choose = lambda view, rng: view.moves[0]\n"
SOUND = "choose = lambda view, rng: rng.choice(view.moves)\n"
C_BOT = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
int main(int count, char **words) {
    static char line[1 << 16];
    if (count > 1 && !strcmp(words[1], "memory")) *(volatile char *)malloc(300 << 20) = 1;
    if (count > 1 && !strcmp(words[1], "fork") && (count = fork()) <= 0) return perror("fork"), 1;
    if (words[1] && !strcmp(words[1], "quiet") && socket(AF_INET, SOCK_STREAM, 0) < 0) return 1;
    while (fgets(line, sizeof line, stdin)) {
        char *id = strstr(line, "\"id\":"), *moves = strstr(line, "\"moves\":[\"");
        if (strstr(line, "\"hello\"")) puts("ready");
        else if (id) printf("%d %s\n", atoi(id + 5), strtok(moves + 10, "\""));
        fflush(stdout);
    }
}
"""


def compiled_c():
    subprocess.run(["cc", "-o", "c/bot", write("c/bot.c", C_BOT)], check=True)
    write("c/bot.yaml", "command: ./bot")


USES_THE_SYSTEM = """
import getpass, mimetypes, os, resource, tempfile, threading, zoneinfo
import cardcli
assert getpass.getuser() == "bot"
assert mimetypes.guess_type("a.json")[0] == "application/json"
zoneinfo.ZoneInfo("Europe/Athens")
os.sched_setaffinity(threading.get_native_id(), os.sched_getaffinity(0))
os.posix_fallocate(tempfile.mkstemp()[0], 0, 9999)
resource.setrlimit(resource.RLIMIT_CPU, resource.getrlimit(resource.RLIMIT_CPU))
resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))
choose = lambda view, rng: view.moves[0]
"""
