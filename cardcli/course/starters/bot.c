/* Makes the move that names the most cards. Try valuing the cards too.
 *
 * Each line of stdin is one JSON message; your kit's README, or docs/protocol.md, describes them.
 * For more of the view than its moves, use a JSON library such as cJSON. Print your own notes on
 * stderr.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int worth(const char *move) {
    int cards = 1;
    for (; *move; move++) cards += *move == ' ';
    return cards;
}

/* `list` is what follows the opening bracket, as in: "7H","7H 3C 4D"] */
static const char *choose(char *list) {
    const char *best = NULL;
    *strchr(list, ']') = '\0';
    for (char *move = strtok(list, "\""); move; move = strtok(NULL, "\""))
        if (*move != ',' && (!best || worth(move) > worth(best))) best = move;
    return best;
}

int main(void) {
    static char line[1 << 20];
    while (fgets(line, sizeof line, stdin)) {
        char *id = strstr(line, "\"id\":");
        if (strstr(line, "\"type\":\"hello\""))
            puts("ready");
        else if (strstr(line, "\"type\":\"move\""))
            printf("%ld %s\n", atol(id + 5), choose(strchr(strstr(id, "\"moves\":"), '[') + 1));
        fflush(stdout);
    }
    return 0;
}
