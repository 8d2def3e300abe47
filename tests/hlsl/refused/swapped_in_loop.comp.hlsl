// Two images are swapped a run-time number of times.
// names: ping pong
// line: 10
RWTexture2D<float4> ping, pong;
cbuffer Solver { uint rounds; };
[numthreads(8, 1, 1)]
void main(uint id : SV_GroupIndex) {
    RWTexture2D<float4> front = ping, back = pong;
    for (uint i = 0; i < rounds; i++) { RWTexture2D<float4> t = front; front = back; back = t; }
    front[uint2(id, 0)] = 1;
}
