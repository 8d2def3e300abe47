// Makes every call of spvgen.h, with good arguments and with each one spoilt.

#include "harness.h"

void test_modules(void);
void test_queries(void);
void test_edits(void);
void test_globals(void);
void test_instructions(void);
void test_control_flow(void);
void test_pipelines(void);
void test_linking(void);

int main(void) {
    CHECK(strcmp(spvgen_last_error(), "") == 0);
    test_modules();
    test_queries();
    test_edits();
    test_globals();
    test_instructions();
    test_control_flow();
    test_pipelines();
    test_linking();
    use(NULL);
    return summarise();
}
