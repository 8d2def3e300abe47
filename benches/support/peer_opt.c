/* SPIRV-Tools' optimiser in process, on one thread, with the validator off.
 * Request: flag, count, modules. Reply: nanoseconds and the result, for each that succeeds.
 * The time covers reading, optimising, writing and freeing. It leaves out making the optimiser,
 * which is done for each module because a pass runs only once. */
#include <stdbool.h>

#include <spirv-tools/libspirv.h>

#include "../../testkit/c/message.h"
#include "clock.h"

static void ignore(spv_message_level_t level, const char *source, const spv_position_t *position,
                   const char *message) {
    (void)level, (void)source, (void)position, (void)message;
}

int main(void) {
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spvOptimizerOptionsSetRunValidator(options, false);
    while (receive_request()) {
        const char *flag = take_string();
        for (uint32_t count = take_word(); count != 0; count--) {
            Blob module = take_blob();
            spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_UNIVERSAL_1_6);
            spvOptimizerSetMessageConsumer(optimizer, ignore);
            if (!spvOptimizerRegisterPassFromFlag(optimizer, flag)) FAIL("unknown flag %s", flag);
            spv_binary result = NULL;
            uint64_t start = now();
            spv_result_t status =
                spvOptimizerRun(optimizer, module.data, module.size / 4, &result, options);
            uint64_t elapsed = now() - start;
            if (status == SPV_SUCCESS) {
                reply_blob(&elapsed, sizeof elapsed);
                reply_blob(result->code, result->wordCount * 4);
            }
            spvBinaryDestroy(result);
            spvOptimizerDestroy(optimizer);
        }
        finish_reply();
    }
    return 0;
}
