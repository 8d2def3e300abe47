/* SPIRV-Tools' validator in process, under Vulkan 1.3 with scalar layout and without friendly names.
 * Request: rounds, module. Reply: the nanoseconds of the best round, if the module is valid.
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
        uint32_t rounds = take_word();
        Blob module = take_blob();
        spv_const_binary_t binary = {module.data, module.size / 4};
        uint64_t best = UINT64_MAX;
        for (uint32_t round = 0; round < rounds; round++) {
            uint64_t start = now();
            if (spvValidateWithOptions(context, options, &binary, NULL) != SPV_SUCCESS) break;
            uint64_t elapsed = now() - start;
            if (elapsed < best) best = elapsed;
        }
        if (best != UINT64_MAX) reply_blob(&best, sizeof best);
        finish_reply();
    }
    return 0;
}
