// Reads a module, optimises it, prints its bindings and writes it.

#include <spvgen.h>

#include <stdio.h>
#include <stdlib.h>

// The whole of a file, for the caller to free, or null.
static char *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    char *bytes = NULL;
    if (!file) return NULL;
    *size = 0;
    for (size_t capacity = 1 << 16; !feof(file); capacity *= 2) {
        char *larger = realloc(bytes, capacity);
        if (larger) bytes = larger;
        if (larger) *size += fread(bytes + *size, 1, capacity - *size, file);
        if (!larger || ferror(file)) {
            free(bytes);
            bytes = NULL;
            break;
        }
    }
    fclose(file);
    return bytes;
}

static bool write_file(const char *path, const spvgen_words *words) {
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    const bool is_whole = fwrite(words->data, sizeof *words->data, words->count, file) == words->count;
    return fclose(file) == 0 && is_whole;
}

static void print_bindings(const spvgen_reflection *reflection) {
    for (size_t index = 0; index < reflection->bindings.count; ++index) {
        const spvgen_descriptor *own = &reflection->bindings.data[index];
        printf("set %u, binding %u: %s %s\n", (unsigned)own->set, (unsigned)own->binding,
               own->descriptor_type_name, own->name);
    }
}

int main(int argc, char **argv) {
    if (argc != 4 || strcmp(argv[2], "-o") != 0) {
        fprintf(stderr, "usage: optimize IN -o OUT\n");
        return 2;
    }
    size_t size;
    char *bytes = read_file(argv[1], &size);
    if (!bytes) {
        perror(argv[1]);
        return 1;
    }

    spvgen_module *module = NULL;
    spvgen_reflection *reflection = NULL;
    spvgen_words *words = NULL;
    bool failed = spvgen_module_read(bytes, size, &module) || spvgen_optimize(module, SPVGEN_TEXTS("-O")) ||
                  spvgen_reflect(module, &reflection) || spvgen_module_write(module, &words);
    if (failed) {
        fprintf(stderr, "%s: %s\n", argv[1], spvgen_last_error());
    } else {
        print_bindings(reflection);
        failed = !write_file(argv[3], words);
        if (failed) perror(argv[3]);
    }

    spvgen_free(words);
    spvgen_free(reflection);
    spvgen_free(module);
    free(bytes);
    return failed;
}
