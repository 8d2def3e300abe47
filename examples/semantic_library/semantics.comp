// What each guest instruction means. A name with a family's prefix overrides the bare one for that
// family. Registers hold bits, so every operand is a uint.
//
// glslang -V --target-env vulkan1.1 --keep-uncalled semantics.comp -o semantics.spv

#version 450

// The guest's condition registers, for scalar and for vector instructions.
bool scc;
bool vcc;

float real(uint bits) { return uintBitsToFloat(bits); }
uint bits(float value) { return floatBitsToUint(value); }

void mov(out uint d, uint a) { d = a; }

void add(out uint d, uint a, uint b) {
    d = a + b;
    scc = d < a;
}

void addc(out uint d, uint a, uint b) {
    d = a + b + uint(scc);
    scc = scc ? d <= a : d < a;
}

void mul(out uint d, uint a, uint b) { d = a * b; }

void vop2_add(out uint d, uint a, uint b) { d = bits(real(a) + real(b)); }
void vop2_mul(out uint d, uint a, uint b) { d = bits(real(a) * real(b)); }
void mac(inout uint d, uint a, uint b) { d = bits(real(a) * real(b) + real(d)); }
void cndmask(out uint d, uint a, uint b) { d = vcc ? b : a; }

void cvt_f32_u32(out uint d, uint a) { d = bits(float(a)); }
void vop1_sqrt(out uint d, uint a) { d = bits(sqrt(real(a))); }

void cmp_lt(uint a, uint b) { scc = a < b; }
void vopc_cmp_lt(uint a, uint b) { vcc = real(a) < real(b); }

void main() {}
