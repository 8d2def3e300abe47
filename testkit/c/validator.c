/* `spirv-val` without the cost of starting a process for each module.
 * Request: environment, whether the layout is scalar, module.
 * Reply: nothing if it is valid, otherwise the message. */
#include <spirv-tools/libspirv.h>

#include "message.h"

int main(void) {
    spv_validator_options options = spvValidatorOptionsCreate();
    while (receive_request()) {
        const char *name = take_string();
        spvValidatorOptionsSetScalarBlockLayout(options, take_word() != 0);
        Blob module = take_blob();
        spv_target_env env;
        if (!spvParseTargetEnv(name, &env)) FAIL("unknown environment %s", name);
        spv_context context = spvContextCreate(env);
        spv_const_binary_t binary = {module.data, module.size / 4};
        spv_diagnostic diagnostic = NULL;
        if (spvValidateWithOptions(context, options, &binary, &diagnostic) != SPV_SUCCESS) {
            const char *message = diagnostic ? diagnostic->error : "invalid";
            reply_blob(message, strlen(message));
        }
        finish_reply();
        spvDiagnosticDestroy(diagnostic);
        spvContextDestroy(context);
    }
    return 0;
}
