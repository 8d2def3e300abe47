/* The framing that native.rs speaks on standard input and output. A message is a byte count and
 * that many bytes. A request is a sequence of words and blobs; a blob is a byte count and that
 * many bytes, padded to a word. A reply is a sequence of blobs. To refuse a request, a server
 * says why on standard error and exits. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAIL(...) (fprintf(stderr, __VA_ARGS__), fputc('\n', stderr), _Exit(1))

typedef struct {
    const void *data;
    uint32_t size;
} Blob;

static uint32_t *request, *cursor;

static inline int receive_request(void) {
    uint32_t size;
    if (fread(&size, 4, 1, stdin) != 1) return 0;
    cursor = request = realloc(request, size);
    return fread(request, 1, size, stdin) == size;
}

static inline uint32_t take_word(void) { return *cursor++; }

static inline Blob take_blob(void) {
    uint32_t size = take_word();
    Blob blob = {cursor, size};
    cursor += (size + 3) / 4;
    return blob;
}

static inline const char *take_string(void) { return take_blob().data; }

static inline void reply_blob(const void *data, uint32_t size) {
    fwrite(&size, 4, 1, stdout);
    fwrite(data, 1, size, stdout);
}

static inline void finish_reply(void) {
    uint32_t end = UINT32_MAX;
    fwrite(&end, 4, 1, stdout);
    fflush(stdout);
}
