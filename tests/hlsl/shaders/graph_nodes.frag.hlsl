// Generated graph code, in which each node copies its texture to a new local.
struct GraphTexture { Texture2D tex; SamplerState smp; };
Texture2D _First, _Second;
SamplerState _Repeat;
void Property(Texture2D t, out GraphTexture Out) { Out.tex = t; Out.smp = _Repeat; }
void Redirect(GraphTexture In, out GraphTexture Out) { Out = In; }
void SampleNode(GraphTexture In, float2 uv, out float4 Out) { Out = In.tex.Sample(In.smp, uv); }
float4 main(float2 uv : TEXCOORD0) : SV_Target {
    GraphTexture n0, n1, n2;
    float4 n3, n4;
    Property(_First, n0);
    Redirect(n0, n1);
    Property(_Second, n0);
    Redirect(n0, n2);
    SampleNode(n1, uv, n3);
    SampleNode(n2, n3.xy, n4);
    return n3 - 2 * n4;
}
