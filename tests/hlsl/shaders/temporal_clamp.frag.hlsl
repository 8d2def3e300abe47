// Loads with offsets from a division and a remainder fill a local array.
Texture2D current, history;
float4 main(float4 position : SV_Position) : SV_Target {
    int3 at = int3((int2(position.xy) & 3) + 2, 0);
    float4 near[9];
    [unroll] for (int i = 0; i < 9; i++) near[i] = current.Load(at, int2(i % 3 - 1, i / 3 - 1));
    float4 low = near[0], high = near[0];
    for (int j = 1; j < 9; j++) {
        low = min(low, near[j]);
        high = max(high, near[j]);
    }
    return clamp(history.Load(at), low, high);
}
