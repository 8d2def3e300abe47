/* SPIRV-Tools' validator in process, under Vulkan 1.3 with scalar layout and without friendly names.
 * Request: an empty flag, count, modules. Reply: nanoseconds and an empty result, for each valid one.
 * Making the context is not timed. */
#include <stdbool.h>

#include <spirv-tools/libspirv.h>

#include "../../testkit/c/message.h"
#include "clock.h"

int main(void) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(options, true);
    spvValidatorOptionsSetFriendlyNames(options, false);
    while (receive_request()) {
        take_string();
        for (uint32_t count = take_word(); count != 0; count--) {
            Blob module = take_blob();
            spv_const_binary_t binary = {module.data, module.size / 4};
            uint64_t start = now();
            spv_result_t status = spvValidateWithOptions(context, options, &binary, NULL);
            uint64_t elapsed = now() - start;
            if (status == SPV_SUCCESS) {
                reply_blob(&elapsed, sizeof elapsed);
                reply_blob("", 0);
            }
        }
        finish_reply();
    }
    return 0;
}
