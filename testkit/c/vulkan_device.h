/* The device, with every extension and shader feature that it has, and the lifetime of objects. */
#include <vulkan/vulkan.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define CHECK(call) \
    do { \
        VkResult result = (call); \
        if (result != VK_SUCCESS) FAIL("%s returned %d", #call, result); \
    } while (0)

static VkPhysicalDevice physical;
static VkPhysicalDeviceProperties properties;
static VkDevice device;
static VkQueue queue;

/* What is undone when a job ends: a vkDestroy call on a handle, or else a free. */
typedef void (*Destructor)(VkDevice, void *, const VkAllocationCallbacks *);
static struct {
    Destructor destroy;
    void *handle;
} *deferred;
static size_t deferred_count;

static void *defer(Destructor destroy, void *handle) {
    deferred = realloc(deferred, (deferred_count + 1) * sizeof *deferred);
    deferred[deferred_count].destroy = destroy;
    return deferred[deferred_count++].handle = handle;
}

static void end_job(void) {
    while (deferred_count) {
        Destructor destroy = deferred[--deferred_count].destroy;
        void *handle = deferred[deferred_count].handle;
        destroy ? destroy(device, handle, NULL) : free(handle);
    }
}

/* Zeroed memory, and Vulkan objects, that last until the job ends. */
#define ARRAY(type, count) ((type *)defer(NULL, calloc((count) + 1, sizeof(type))))
#define CREATE(Kind, handle, ...) \
    do { \
        Vk##Kind##CreateInfo info = {__VA_ARGS__}; \
        CHECK(vkCreate##Kind(device, &info, NULL, &(handle))); \
        defer((Destructor)vkDestroy##Kind, handle); \
    } while (0)

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
static const VkStructureType feature_types[] = {
    FEATURES(FEATURES_2),
    FEATURES(VULKAN_1_1_FEATURES),
    FEATURES(VULKAN_1_2_FEATURES),
    FEATURES(VULKAN_1_3_FEATURES),
    FEATURES(COMPUTE_SHADER_DERIVATIVES_FEATURES_NV),
    FEATURES(FRAGMENT_SHADER_BARYCENTRIC_FEATURES_KHR),
    FEATURES(FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT),
    FEATURES(ROBUSTNESS_2_FEATURES_EXT),
    FEATURES(SHADER_ATOMIC_FLOAT_FEATURES_EXT),
    FEATURES(SHADER_ATOMIC_FLOAT_2_FEATURES_EXT),
    FEATURES(SHADER_CLOCK_FEATURES_KHR),
    FEATURES(SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT),
    FEATURES(WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR),
};

static void open_device(void) {
    VkApplicationInfo application = {TYPE(APPLICATION_INFO),
                                     .apiVersion = VK_MAKE_API_VERSION(0, 1, 4, 0)};
    VkInstanceCreateInfo instance_info = {TYPE(INSTANCE_CREATE_INFO),
                                          .pApplicationInfo = &application};
    VkInstance instance;
    CHECK(vkCreateInstance(&instance_info, NULL, &instance));
    uint32_t count = 1;
    CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical));
    if (count == 0) FAIL("the driver has no device");
    vkGetPhysicalDeviceProperties(physical, &properties);

    /* Every features structure is a header and some flags, and none is larger than this. */
    static struct {
        VkBaseOutStructure header;
        VkBool32 flags[64];
    } features[COUNT(feature_types)];
    for (size_t i = 0; i < COUNT(features); i++) {
        features[i].header.sType = feature_types[i];
        if (i > 0) features[i - 1].header.pNext = &features[i].header;
    }
    vkGetPhysicalDeviceFeatures2(physical, (VkPhysicalDeviceFeatures2 *)features);

    CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, NULL));
    VkExtensionProperties *extensions = ARRAY(VkExtensionProperties, count);
    CHECK(vkEnumerateDeviceExtensionProperties(physical, NULL, &count, extensions));
    const char **names = ARRAY(const char *, count);
    for (uint32_t i = 0; i < count; i++) names[i] = extensions[i].extensionName;

    VkDeviceQueueCreateInfo queue_info = {TYPE(DEVICE_QUEUE_CREATE_INFO), .queueCount = 1,
                                          .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device_info = {
        TYPE(DEVICE_CREATE_INFO), .pNext = features, .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue_info, .enabledExtensionCount = count,
        .ppEnabledExtensionNames = names};
    CHECK(vkCreateDevice(physical, &device_info, NULL, &device));
    vkGetDeviceQueue(device, 0, 0, &queue);
}
