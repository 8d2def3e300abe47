/* Buffers, images and descriptor sets, made as the request describes them. */

#define NONE UINT32_MAX

/* A buffer, or an image with the buffer through which its texels come and go. */
typedef struct {
    uint32_t size;
    void *contents;
    VkBuffer buffer;
    VkBufferView buffer_view;
    VkFormat format;
    VkImage image;
    VkImageView view;
    VkImageSubresourceRange range;
    VkSampleCountFlagBits samples;
    VkBufferImageCopy *levels;
} Object;

static Object *objects;
static uint32_t object_count;

/* Lavapipe's first memory type is visible to the host and coherent. */
static VkDeviceMemory allocate(VkMemoryRequirements needs) {
    VkMemoryAllocateFlagsInfo flags = {TYPE(MEMORY_ALLOCATE_FLAGS_INFO),
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {TYPE(MEMORY_ALLOCATE_INFO), .pNext = &flags,
                                 .allocationSize = needs.size};
    VkDeviceMemory memory;
    CHECK(vkAllocateMemory(device, &info, NULL, &memory));
    return defer((Destructor)vkFreeMemory, memory);
}

static void make_buffer(Object *object, Blob data) {
    if (data.size == 0) FAIL("a buffer is empty");
    CREATE(Buffer, object->buffer, TYPE(BUFFER_CREATE_INFO), .size = data.size,
           .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                    VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                    VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                    VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(device, object->buffer, &needs);
    VkDeviceMemory memory = allocate(needs);
    CHECK(vkBindBufferMemory(device, object->buffer, memory, 0));
    CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, &object->contents));
    memcpy(object->contents, data.data, object->size = data.size);
}

static VkExtent3D take_extent(void) {
    VkExtent3D extent;
    extent.width = take_word();
    extent.height = take_word();
    extent.depth = take_word();
    return extent;
}

static void take_image(Object *object, VkImageUsageFlags usage) {
    VkImageViewType view_type = take_word();
    object->samples = take_word();
    uint32_t layers = take_word(), levels = take_word();
    VkImageAspectFlags aspect = object->format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                       : VK_IMAGE_ASPECT_COLOR_BIT;
    object->range = (VkImageSubresourceRange){aspect, 0, levels, 0, layers};
    object->levels = ARRAY(VkBufferImageCopy, levels);
    for (uint32_t level = 0; level < levels; level++) {
        object->levels[level].bufferOffset = take_word();
        object->levels[level].imageExtent = take_extent();
        object->levels[level].imageSubresource = (VkImageSubresourceLayers){aspect, level, 0, layers};
    }

    int line = view_type == VK_IMAGE_VIEW_TYPE_1D || view_type == VK_IMAGE_VIEW_TYPE_1D_ARRAY;
    int cube = view_type == VK_IMAGE_VIEW_TYPE_CUBE || view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    VkImageType type = line                                 ? VK_IMAGE_TYPE_1D
                       : view_type == VK_IMAGE_VIEW_TYPE_3D ? VK_IMAGE_TYPE_3D
                                                            : VK_IMAGE_TYPE_2D;
    VkImageCreateFlags flags = cube ? VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT : 0;
    usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    VkImageFormatProperties support;
    CHECK(vkGetPhysicalDeviceImageFormatProperties(physical, object->format, type,
                                                   VK_IMAGE_TILING_OPTIMAL, usage, flags, &support));
    CREATE(Image, object->image, TYPE(IMAGE_CREATE_INFO), .flags = flags, .imageType = type,
           .format = object->format, .extent = object->levels[0].imageExtent, .mipLevels = levels,
           .arrayLayers = layers, .samples = object->samples, .usage = usage);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(device, object->image, &needs);
    CHECK(vkBindImageMemory(device, object->image, allocate(needs), 0));
    CREATE(ImageView, object->view, TYPE(IMAGE_VIEW_CREATE_INFO), .image = object->image,
           .viewType = view_type, .format = object->format, .subresourceRange = object->range);
}

static void take_objects(void) {
    object_count = take_word();
    objects = ARRAY(Object, object_count);
    for (Object *object = objects; object < objects + object_count; object++) {
        make_buffer(object, take_blob());
        object->format = take_word();
        VkImageUsageFlags usage = take_word();
        if (usage) {
            take_image(object, usage);
        } else if (object->format) {
            CREATE(BufferView, object->buffer_view, TYPE(BUFFER_VIEW_CREATE_INFO),
                   .buffer = object->buffer, .format = object->format, .range = VK_WHOLE_SIZE);
        }
    }
}

/* Orders everything before it, and with an object also brings its image into the general layout. */
static void barrier(VkCommandBuffer commands, const Object *object) {
    VkAccessFlags any = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkMemoryBarrier memory = {TYPE(MEMORY_BARRIER), .srcAccessMask = any, .dstAccessMask = any};
    VkImageMemoryBarrier image = {TYPE(IMAGE_MEMORY_BARRIER), .dstAccessMask = any,
                                  .newLayout = VK_IMAGE_LAYOUT_GENERAL};
    if (object) image.image = object->image, image.subresourceRange = object->range;
    vkCmdPipelineBarrier(commands, all, all | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &memory, 0, NULL,
                         object != NULL, &image);
}

static void upload_images(VkCommandBuffer commands) {
    for (Object *object = objects; object < objects + object_count; object++) {
        if (!object->image) continue;
        barrier(commands, object);
        if (object->samples == VK_SAMPLE_COUNT_1_BIT) {
            vkCmdCopyBufferToImage(commands, object->buffer, object->image, VK_IMAGE_LAYOUT_GENERAL,
                                   object->range.levelCount, object->levels);
        } else {
            VkClearColorValue first = {0};
            memcpy(&first, object->contents, object->size < 16 ? object->size : 16);
            vkCmdClearColorImage(commands, object->image, VK_IMAGE_LAYOUT_GENERAL, &first, 1,
                                 &object->range);
        }
    }
    barrier(commands, NULL);
}

static void download_images(VkCommandBuffer commands) {
    barrier(commands, NULL);
    for (Object *object = objects; object < objects + object_count; object++) {
        if (object->samples != VK_SAMPLE_COUNT_1_BIT) continue;
        vkCmdCopyImageToBuffer(commands, object->image, VK_IMAGE_LAYOUT_GENERAL, object->buffer,
                               object->range.levelCount, object->levels);
    }
    barrier(commands, NULL);
}

static VkSampler take_sampler(void) {
    if (!take_word()) return VK_NULL_HANDLE;
    uint32_t linear = take_word(), clamp = take_word(), compare = take_word();
    VkSamplerAddressMode mode =
        clamp ? VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE : VK_SAMPLER_ADDRESS_MODE_REPEAT;
    VkSampler sampler;
    CREATE(Sampler, sampler, TYPE(SAMPLER_CREATE_INFO), .magFilter = linear, .minFilter = linear,
           .mipmapMode = linear, .addressModeU = mode, .addressModeV = mode, .addressModeW = mode,
           .compareEnable = compare, .compareOp = VK_COMPARE_OP_LESS, .maxLod = VK_LOD_CLAMP_NONE);
    return sampler;
}

/* Vulkan reads whichever of the three descriptions suits the descriptor's type. */
static void take_descriptor(VkDescriptorSet set, VkDescriptorSetLayoutBinding binding, uint32_t at) {
    uint32_t index = take_word();
    Object object = index == NONE ? (Object){0} : objects[index];
    VkDescriptorImageInfo image = {take_sampler(), object.view, VK_IMAGE_LAYOUT_GENERAL};
    VkDescriptorBufferInfo buffer = {object.buffer, 0, VK_WHOLE_SIZE};
    VkWriteDescriptorSet write = {
        TYPE(WRITE_DESCRIPTOR_SET), .dstSet = set, .dstBinding = binding.binding,
        .dstArrayElement = at, .descriptorCount = 1, .descriptorType = binding.descriptorType,
        .pImageInfo = &image, .pBufferInfo = &buffer, .pTexelBufferView = &object.buffer_view};
    vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
}

static VkDescriptorSet take_set(VkDescriptorSetLayout *layout) {
    uint32_t count = take_word();
    VkDescriptorSetLayoutBinding *bindings = ARRAY(VkDescriptorSetLayoutBinding, count);
    VkDescriptorPoolSize *sizes = ARRAY(VkDescriptorPoolSize, count);
    for (uint32_t i = 0; i < count; i++) {
        bindings[i].binding = take_word();
        bindings[i].descriptorType = sizes[i].type = take_word();
        bindings[i].descriptorCount = sizes[i].descriptorCount = take_word();
        bindings[i].stageFlags = VK_SHADER_STAGE_ALL;
    }
    CREATE(DescriptorSetLayout, *layout, TYPE(DESCRIPTOR_SET_LAYOUT_CREATE_INFO),
           .bindingCount = count, .pBindings = bindings);
    VkDescriptorPool pool;
    CREATE(DescriptorPool, pool, TYPE(DESCRIPTOR_POOL_CREATE_INFO), .maxSets = 1,
           .poolSizeCount = count, .pPoolSizes = sizes);
    VkDescriptorSetAllocateInfo info = {TYPE(DESCRIPTOR_SET_ALLOCATE_INFO), .descriptorPool = pool,
                                        .descriptorSetCount = 1, .pSetLayouts = layout};
    VkDescriptorSet set;
    CHECK(vkAllocateDescriptorSets(device, &info, &set));
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t at = 0; at < bindings[i].descriptorCount; at++)
            take_descriptor(set, bindings[i], at);
    return set;
}

/* Makes the layout, and binds the sets and the push constants. */
static VkPipelineLayout take_layout(VkCommandBuffer commands, VkPipelineBindPoint point) {
    uint32_t count = take_word();
    if (count > properties.limits.maxBoundDescriptorSets) FAIL("%u sets are too many", count);
    VkDescriptorSetLayout *set_layouts = ARRAY(VkDescriptorSetLayout, count);
    VkDescriptorSet *sets = ARRAY(VkDescriptorSet, count);
    for (uint32_t i = 0; i < count; i++) sets[i] = take_set(&set_layouts[i]);

    VkPushConstantRange range = {VK_SHADER_STAGE_ALL, 0, properties.limits.maxPushConstantsSize};
    char *constants = ARRAY(char, range.size);
    Blob given = take_blob();
    if (given.size > range.size) FAIL("%u bytes of push constants are too many", given.size);
    memcpy(constants, given.data, given.size);
    for (uint32_t addresses = take_word(); addresses > 0; addresses--) {
        uint32_t offset = take_word();
        VkBufferDeviceAddressInfo info = {TYPE(BUFFER_DEVICE_ADDRESS_INFO),
                                          .buffer = objects[take_word()].buffer};
        VkDeviceAddress address = vkGetBufferDeviceAddress(device, &info);
        if (offset > range.size - sizeof address) FAIL("offset %u is past the constants", offset);
        memcpy(constants + offset, &address, sizeof address);
    }

    VkPipelineLayout layout;
    CREATE(PipelineLayout, layout, TYPE(PIPELINE_LAYOUT_CREATE_INFO), .setLayoutCount = count,
           .pSetLayouts = set_layouts, .pushConstantRangeCount = 1, .pPushConstantRanges = &range);
    if (count) vkCmdBindDescriptorSets(commands, point, layout, 0, count, sets, 0, NULL);
    vkCmdPushConstants(commands, layout, range.stageFlags, 0, range.size, constants);
    return layout;
}
