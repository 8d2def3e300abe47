// The few numbers of the specification that the tests use.

#ifndef NUMBERS_H
#define NUMBERS_H

enum {
    OpUndef = 1,
    OpExtInst = 12,
    OpTypeVoid = 19,
    OpTypeInt = 21,
    OpTypeVector = 23,
    OpTypeSampler = 26,
    OpConstant = 43,
    OpSpecConstantOp = 52,
    OpFunctionCall = 57,
    OpLoad = 61,
    OpStore = 62,
    OpAccessChain = 65,
    OpCopyObject = 83,
    OpBitcast = 124,
    OpIAdd = 128,
    OpFAdd = 129,
    OpISub = 130,
    OpIMul = 132,
    OpBranch = 249,
    OpBranchConditional = 250,
    OpReturnValue = 254
};
enum { CapabilityShader = 1, CapabilityKernel = 6, CapabilityFloat64 = 10, CapabilityInt64 = 11 };
enum { RelaxedPrecision = 0, BlockDecoration = 2, NonWritable = 24, Binding = 33, Offset = 35 };
enum { Private = 6, StorageBuffer = 12, PhysicalStorageBuffer = 5349 };
enum { Position = 0, PointSize = 1, GlobalInvocationId = 28, VertexIndex = 42, InstanceIndex = 43 };
enum { Vertex = 0, GLCompute = 5, Kernel = 6 };
enum { LocalSize = 17, Dim2D = 1, Rgba32f = 1, Unroll = 1, GlslSqrt = 31, OpenClSqrt = 61 };

#endif
