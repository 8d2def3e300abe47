/* Runs one dispatch or draw for each request, in the order of fields that vulkan/request.rs
 * writes. Reply: the final contents of every buffer and image. */
#include <unistd.h>

#include "message.h"
#include "vulkan_device.h"
#include "vulkan_resources.h"

enum { SECONDS_FOR_A_JOB = 120 };

static VkSpecializationInfo *take_specialisation(void) {
    uint32_t count = take_word();
    VkSpecializationMapEntry *entries = ARRAY(VkSpecializationMapEntry, count);
    uint32_t offset = 0;
    for (uint32_t i = 0; i < count; i++) {
        entries[i].constantID = take_word();
        entries[i].offset = offset;
        offset += entries[i].size = take_word();
    }
    Blob data = take_blob();
    VkSpecializationInfo *info = ARRAY(VkSpecializationInfo, 1);
    *info = (VkSpecializationInfo){count, entries, data.size, data.data};
    return info;
}

static VkPipelineShaderStageCreateInfo take_stage(const VkSpecializationInfo *specialisation) {
    VkPipelineShaderStageCreateInfo stage = {TYPE(PIPELINE_SHADER_STAGE_CREATE_INFO),
                                             .pSpecializationInfo = specialisation};
    stage.stage = take_word();
    stage.pName = take_string();
    Blob code = take_blob();
    CREATE(ShaderModule, stage.module, TYPE(SHADER_MODULE_CREATE_INFO), .codeSize = code.size,
           .pCode = code.data);
    return stage;
}

static void dispatch(VkCommandBuffer commands) {
    VkComputePipelineCreateInfo info = {TYPE(COMPUTE_PIPELINE_CREATE_INFO)};
    info.layout = take_layout(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    info.stage = take_stage(take_specialisation());
    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    defer((Destructor)vkDestroyPipeline, pipeline);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    VkExtent3D groups = take_extent();
    vkCmdDispatch(commands, groups.width, groups.height, groups.depth);
}

/* Each attribute has a buffer and a binding of its own. */
static VkPipelineVertexInputStateCreateInfo take_attributes(VkCommandBuffer commands) {
    uint32_t count = take_word();
    VkVertexInputBindingDescription *bindings = ARRAY(VkVertexInputBindingDescription, count);
    VkVertexInputAttributeDescription *attributes = ARRAY(VkVertexInputAttributeDescription, count);
    for (uint32_t i = 0; i < count; i++) {
        attributes[i].binding = bindings[i].binding = i;
        attributes[i].location = take_word();
        attributes[i].format = take_word();
        bindings[i].stride = take_word();
        vkCmdBindVertexBuffers(commands, i, 1, &objects[take_word()].buffer, &(VkDeviceSize){0});
    }
    return (VkPipelineVertexInputStateCreateInfo){
        TYPE(PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO), .vertexBindingDescriptionCount = count,
        .pVertexBindingDescriptions = bindings, .vertexAttributeDescriptionCount = count,
        .pVertexAttributeDescriptions = attributes};
}

/* The attachments come in the order colours, depth, inputs. */
static VkRenderPassBeginInfo take_render_pass(VkRect2D area, uint32_t colours) {
    uint32_t inputs = take_word(), count = colours + 1 + inputs, used = 0;
    VkAttachmentReference *references = ARRAY(VkAttachmentReference, count);
    VkAttachmentDescription *descriptions = ARRAY(VkAttachmentDescription, count);
    VkImageView *views = ARRAY(VkImageView, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = take_word();
        references[i] = (VkAttachmentReference){VK_ATTACHMENT_UNUSED, VK_IMAGE_LAYOUT_GENERAL};
        if (index == NONE) continue;
        views[used] = objects[index].view;
        descriptions[used] = (VkAttachmentDescription){
            .format = objects[index].format, .samples = objects[index].samples,
            .initialLayout = VK_IMAGE_LAYOUT_GENERAL, .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
        references[i].attachment = used++;
    }
    VkSubpassDescription subpass = {
        .colorAttachmentCount = colours, .pColorAttachments = references,
        .pDepthStencilAttachment = references + colours, .inputAttachmentCount = inputs,
        .pInputAttachments = references + colours + 1};
    VkRenderPassBeginInfo begin = {TYPE(RENDER_PASS_BEGIN_INFO), .renderArea = area};
    CREATE(RenderPass, begin.renderPass, TYPE(RENDER_PASS_CREATE_INFO), .attachmentCount = used,
           .pAttachments = descriptions, .subpassCount = 1, .pSubpasses = &subpass);
    CREATE(Framebuffer, begin.framebuffer, TYPE(FRAMEBUFFER_CREATE_INFO),
           .renderPass = begin.renderPass, .attachmentCount = used, .pAttachments = views,
           .width = area.extent.width, .height = area.extent.height, .layers = 1);
    return begin;
}

static void draw(VkCommandBuffer commands, uint32_t stage_count) {
    VkPipelineLayout layout = take_layout(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
    VkSpecializationInfo *specialisation = take_specialisation();
    VkPipelineShaderStageCreateInfo *stages = ARRAY(VkPipelineShaderStageCreateInfo, stage_count);
    for (uint32_t i = 0; i < stage_count; i++) stages[i] = take_stage(specialisation);
    VkPipelineVertexInputStateCreateInfo input = take_attributes(commands);
    uint32_t vertices = take_word(), width = take_word(), height = take_word();
    uint32_t colours = take_word();
    VkRect2D area = {{0, 0}, {width, height}};
    VkRenderPassBeginInfo begin = take_render_pass(area, colours);

    VkPipelineColorBlendAttachmentState *blends = ARRAY(VkPipelineColorBlendAttachmentState, colours);
    for (uint32_t i = 0; i < colours; i++) blends[i].colorWriteMask = 0xf;
    VkGraphicsPipelineCreateInfo info = {
        TYPE(GRAPHICS_PIPELINE_CREATE_INFO), .stageCount = stage_count, .pStages = stages,
        .pVertexInputState = &input, .layout = layout, .renderPass = begin.renderPass,
        .pInputAssemblyState = &(VkPipelineInputAssemblyStateCreateInfo){
            TYPE(PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO),
            .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST},
        .pViewportState = &(VkPipelineViewportStateCreateInfo){
            TYPE(PIPELINE_VIEWPORT_STATE_CREATE_INFO), .scissorCount = 1, .pScissors = &area,
            .viewportCount = 1, .pViewports = &(VkViewport){0, 0, width, height, 0, 1}},
        .pRasterizationState = &(VkPipelineRasterizationStateCreateInfo){
            TYPE(PIPELINE_RASTERIZATION_STATE_CREATE_INFO), .depthClampEnable = 1, .lineWidth = 1},
        .pMultisampleState = &(VkPipelineMultisampleStateCreateInfo){
            TYPE(PIPELINE_MULTISAMPLE_STATE_CREATE_INFO),
            .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT},
        .pDepthStencilState = &(VkPipelineDepthStencilStateCreateInfo){
            TYPE(PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO), .depthTestEnable = 1,
            .depthWriteEnable = 1, .depthCompareOp = VK_COMPARE_OP_ALWAYS},
        .pColorBlendState = &(VkPipelineColorBlendStateCreateInfo){
            TYPE(PIPELINE_COLOR_BLEND_STATE_CREATE_INFO), .attachmentCount = colours,
            .pAttachments = blends}};
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    defer((Destructor)vkDestroyPipeline, pipeline);

    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    vkCmdDraw(commands, vertices, 1, 0, 0);
    vkCmdEndRenderPass(commands);
}

static void run_job(void) {
    VkCommandPool pool;
    CREATE(CommandPool, pool, TYPE(COMMAND_POOL_CREATE_INFO));
    VkCommandBufferAllocateInfo info = {TYPE(COMMAND_BUFFER_ALLOCATE_INFO), .commandPool = pool,
                                        .commandBufferCount = 1};
    VkCommandBuffer commands;
    CHECK(vkAllocateCommandBuffers(device, &info, &commands));
    VkCommandBufferBeginInfo begin = {TYPE(COMMAND_BUFFER_BEGIN_INFO)};
    CHECK(vkBeginCommandBuffer(commands, &begin));

    take_objects();
    upload_images(commands);
    uint32_t graphics_stages = take_word();
    graphics_stages ? draw(commands, graphics_stages) : dispatch(commands);
    download_images(commands);

    CHECK(vkEndCommandBuffer(commands));
    VkSubmitInfo submit = {TYPE(SUBMIT_INFO), .commandBufferCount = 1, .pCommandBuffers = &commands};
    CHECK(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    CHECK(vkQueueWaitIdle(queue));
    CHECK(vkResetCommandPool(device, pool, 0));
    for (uint32_t i = 0; i < object_count; i++) reply_blob(objects[i].contents, objects[i].size);
}

int main(void) {
    open_device();
    while (receive_request()) {
        alarm(SECONDS_FOR_A_JOB);
        run_job();
        end_job();
        alarm(0);
        finish_reply();
    }
    _Exit(0);
}
