//! Fixed-function passes: lighting and fog for each vertex, then texture stages and the alpha test for each pixel.

mod combiner;
mod uniforms;

use shadelab_shaderlab::{
    ColorMaterial, Command, Fog, FogMode, Language, Material, Pass, Scalar, TextureKind, TextureStage, Vector,
};
use shadelab_source::{Code, Diagnostic, Spanned};

use self::uniforms::Uniforms;
use super::{Draft, Text};

const OFF: Scalar = Scalar::Number(0.0);
const MAX_STAGES: usize = 8;

/// Each channel that `Bind` takes, as a member of `appdata_full` with four components.
const CHANNELS: &[(&str, &str)] = &[
    ("Vertex", "v.vertex"),
    ("Normal", "float4(v.normal, 1)"),
    ("Tangent", "v.tangent"),
    ("Color", "v.color"),
    ("Texcoord", "v.texcoord"),
    ("Texcoord0", "v.texcoord"),
    ("Texcoord1", "v.texcoord1"),
    ("Texcoord2", "v.texcoord2"),
    ("Texcoord3", "v.texcoord3"),
];

const LIGHT_LOOP: &str = "
    float3 normal = normalize(mul((float3x3)UNITY_MATRIX_IT_MV, v.normal));
    half3 highlight = 0;
    // In view space. A light that is not in use is black.
    for (int i = 0; i < 8; i++)
    {
        float4 falloff = unity_LightAtten[i];
        float3 toLight = unity_LightPosition[i].xyz - viewPos * unity_LightPosition[i].w;
        float squared = dot(toLight, toLight);
        toLight *= rsqrt(max(squared, 1e-6));
        half strength = 0.5 / (1 + falloff.z * squared);
        if (unity_LightPosition[i].w != 0 && squared > falloff.w) strength = 0;
        strength *= saturate((max(dot(toLight, unity_SpotDirection[i].xyz), 0) - falloff.x) * falloff.y);
        half3 light = unity_LightColor[i].rgb * strength;
        half facing = max(dot(normal, toLight), 0);
        lit += min(facing * diffuse.rgb * light, 1);";

const HIGHLIGHT: &str = "
    half mirrored = max(dot(normal, normalize(toLight - normalize(viewPos))), 0);
    if (facing > 0) highlight += light * saturate(pow(mirrored, 128 * shininess));";

/// What the commands of a pass come to.
#[derive(Default)]
struct State<'a> {
    lighting: Option<Scalar>,
    separate_specular: Option<Scalar>,
    color: Option<Vector>,
    color_material: Option<ColorMaterial>,
    material: Material,
    alpha_test: Option<(Scalar, Scalar)>,
    fog: Fog,
    stages: Vec<Spanned<&'a TextureStage>>,
    /// What is fed, in lower case, with the channel that feeds it.
    bindings: Vec<(String, &'static str)>,
}

pub fn draft(pass: &Pass) -> Result<Draft, Diagnostic> {
    let state = State::of(pass)?;
    let mut uniforms = Uniforms::default();
    let (vertex, fragment) = (state.vertex(&mut uniforms), state.fragment(&mut uniforms)?);

    let mut tags = Text::default();
    let needs_lights = state.lighting.is_some() && pass.settings.tags.written_light_mode().is_none();
    tags.add_if(needs_lights, r#"Tags { "LightMode" = "Vertex" }"#);
    let mut head = Text::default();
    head.add("#pragma vertex vert\n#pragma fragment frag");
    head.add_if(state.fog_mode() == FogMode::Global, "#pragma multi_compile_fog");
    head.add(r#"#include "UnityCG.cginc""#);
    let mut tail = Text::default();
    for part in [uniforms.declarations(), state.varyings(), vertex, fragment] {
        tail.paragraph(part.as_str());
    }
    Ok(Draft { state: tags, language: Language::Cg, head, tail })
}

impl<'a> State<'a> {
    fn of(pass: &'a Pass) -> Result<Self, Diagnostic> {
        let mut state = Self::default();
        for Spanned { value, span } in &pass.settings.commands {
            match value {
                Command::Lighting(on) => state.lighting = Some(*on).filter(|&on| on != OFF),
                Command::SeparateSpecular(on) => state.separate_specular = Some(*on).filter(|&on| on != OFF),
                Command::Color(color) => state.color = Some(*color),
                Command::ColorMaterial(replaced) => state.color_material = Some(*replaced),
                Command::Material(material) => state.material = (**material).clone(),
                Command::AlphaTest { compare, reference } => state.alpha_test = Some((*compare, *reference)),
                Command::Fog(fog) => {
                    let Fog { mode, color, density, range } = state.fog;
                    state.fog = Fog {
                        mode: fog.mode.or(mode),
                        color: fog.color.or(color),
                        density: fog.density.or(density),
                        range: fog.range.or(range),
                    };
                }
                Command::SetTexture(_) if state.stages.len() == MAX_STAGES => {
                    let message = format!("a pass has at most {MAX_STAGES} `SetTexture` stages");
                    return Err(Diagnostic::error(Code::LimitExceeded, *span, message));
                }
                Command::SetTexture(stage) => state.stages.push(Spanned { value: stage, span: *span }),
                Command::BindChannels(pairs) => {
                    let bind = |(channel, fed): &(Spanned<String>, Spanned<String>)| {
                        Ok((fed.value.to_lowercase(), mesh_channel(channel)?))
                    };
                    state.bindings = pairs.iter().map(bind).collect::<Result<_, Diagnostic>>()?;
                }
                _ => {}
            }
        }
        Ok(state)
    }

    fn bound(&self, fed: &str) -> Option<&'static str> {
        self.bindings.iter().rev().find(|(name, _)| name == fed).map(|&(_, channel)| channel)
    }

    fn fog_mode(&self) -> FogMode {
        self.fog.mode.unwrap_or(FogMode::Global)
    }

    fn has_highlight(&self) -> bool {
        self.lighting.is_some() && self.material.specular.is_some()
    }

    fn has_separate_highlight(&self) -> bool {
        self.has_highlight() && self.separate_specular.is_some()
    }

    /// The stages that read their texture, with their numbers.
    fn sampling_stages(&self) -> impl Iterator<Item = (usize, &TextureStage)> {
        self.stages.iter().map(|stage| stage.value).enumerate().filter(|(_, stage)| combiner::reads_texture(stage))
    }

    fn varyings(&self) -> Text {
        let mut text = Text::default();
        text.add("struct v2f\n{\nfloat4 pos : SV_POSITION;\nhalf4 primary : COLOR0;");
        text.add_if(self.has_separate_highlight(), "half3 highlight : COLOR1;");

        for ((index, stage), register) in self.sampling_stages().zip(0..) {
            let size = if has_flat_texture(stage) { 2 } else { 3 };
            text.add(format!("float{size} uv{index} : TEXCOORD{register};"));
        }
        let register = self.sampling_stages().count();
        text.add_if(self.fog_mode() != FogMode::Off, format!("half visibility : TEXCOORD{register};"));
        text.add("UNITY_VERTEX_OUTPUT_STEREO\n};");
        text
    }

    fn vertex(&self, uniforms: &mut Uniforms) -> Text {
        let mut text = Text::default();
        text.add(
            "v2f vert(appdata_full v)
            {
                UNITY_SETUP_INSTANCE_ID(v);
                v2f o = (v2f)0;
                UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(o);
                o.pos = UnityObjectToClipPos(v.vertex);",
        );
        let needs_view = self.lighting.is_some() || self.fog_mode() != FogMode::Off;
        text.add_if(needs_view, "float3 viewPos = UnityObjectToViewPos(v.vertex.xyz);");
        let vertex_color = self.bound("color").or(self.color_material.map(|_| "v.color"));
        let unlit = vertex_color.map(str::to_owned).or_else(|| self.color.map(|color| uniforms.vector(color)));
        let unlit = format!("o.primary = saturate({});", unlit.as_deref().unwrap_or("1"));
        match self.lighting {
            None => text.add(unlit),
            Some(Scalar::Number(_)) => self.light(&mut text, uniforms),
            Some(switch) => {
                text.add(format!("{unlit}\nif ({} != 0)\n{{", uniforms.scalar(switch)));
                self.light(&mut text, uniforms);
                text.add("}");
            }
        }
        for (index, stage) in self.sampling_stages() {
            let channel = self.bound(&format!("texcoord{index}")).or(self.bound("texcoord")).unwrap_or("v.texcoord");
            text.add(match has_flat_texture(stage) {
                true => {
                    let tiling = uniforms.tiling(stage.texture);
                    format!("o.uv{index} = {channel}.xy * {tiling}.xy + {tiling}.zw;")
                }
                false => format!("o.uv{index} = {channel}.xyz;"),
            });
        }
        self.fog_visibility(&mut text, uniforms);
        text.add("return o;\n}");
        text
    }

    fn light(&self, text: &mut Text, uniforms: &mut Uniforms) {
        let Material { diffuse, ambient, specular, emission, shininess } = self.material;
        let mut color = |own: Option<Vector>, replaced_by| match own {
            _ if self.color_material == Some(replaced_by) => "v.color".to_owned(),
            Some(color) => uniforms.vector(color),
            None => "half4(0, 0, 0, 1)".to_owned(),
        };
        let [diffuse, ambient] = [diffuse, ambient].map(|own| color(own, ColorMaterial::AmbientAndDiffuse));
        let emission = color(emission, ColorMaterial::Emission);
        text.paragraph(format!(
            "half4 diffuse = {diffuse};
            half3 lit = {emission}.rgb + {ambient}.rgb * glstate_lightmodel_ambient.rgb;"
        ));
        if specular.is_some() {
            text.add(format!("half shininess = {};", uniforms.scalar(shininess.unwrap_or(OFF))));
        }
        text.add(LIGHT_LOOP);
        text.add_if(specular.is_some(), HIGHLIGHT);
        text.add("}");
        if let Some(specular) = specular {
            text.add(format!("highlight *= {}.rgb;", uniforms.vector(specular)));
            text.add(match self.separate_specular {
                None => "lit += highlight;".to_owned(),
                Some(Scalar::Number(_)) => "o.highlight = saturate(highlight);".to_owned(),
                Some(switch) => {
                    format!(
                        "if ({} != 0) o.highlight = saturate(highlight);\nelse lit += highlight;",
                        uniforms.scalar(switch)
                    )
                }
            });
        }
        text.add("o.primary = saturate(half4(lit, diffuse.a));");
        text.gap();
    }

    /// What a `Fog` block leaves out comes from the scene.
    fn fog_visibility(&self, text: &mut Text, uniforms: &mut Uniforms) {
        if self.fog_mode() == FogMode::Off {
            return;
        }
        let density = self.fog.density.map_or("unity_FogParams.y * log(2.0)".to_owned(), |own| uniforms.scalar(own));
        let linear = match self.fog.range.map(|range| range.map(|end| uniforms.scalar(end))) {
            Some([start, end]) => format!("o.visibility = saturate(({end} - depth) / ({end} - {start}));"),
            None => "o.visibility = saturate(depth * unity_FogParams.z + unity_FogParams.w);".to_owned(),
        };
        let exp = format!("o.visibility = saturate(exp(-depth * {density}));");
        let exp2 = format!("o.visibility = saturate(exp(-pow(depth * {density}, 2)));");
        text.add("float depth = length(viewPos);");
        text.add(match self.fog_mode() {
            FogMode::Linear => linear,
            FogMode::Exp => exp,
            FogMode::Exp2 => exp2,
            _ => format!(
                "#if defined(FOG_LINEAR)\n{linear}\n#elif defined(FOG_EXP)\n{exp}\n#elif defined(FOG_EXP2)\n{exp2}\n#endif"
            ),
        });
    }

    fn fragment(&self, uniforms: &mut Uniforms) -> Result<Text, Diagnostic> {
        let mut text = Text::default();
        text.add("half4 frag(v2f IN) : SV_Target\n{\nhalf4 color = IN.primary;");
        text.add_if(self.sampling_stages().next().is_some(), "half4 texel;");
        for (index, stage) in self.stages.iter().enumerate() {
            if combiner::reads_texture(stage.value) {
                text.add(format!("texel = {};", uniforms.sample(stage.value, &format!("IN.uv{index}"))));
            }
            text.add(format!("color = {};", combiner::formula(*stage, uniforms)?));
        }
        text.add_if(self.has_separate_highlight(), "color.rgb += IN.highlight;");
        if let Some((compare, reference)) = self.alpha_test {
            text.add(alpha_test(compare, &uniforms.scalar(reference), uniforms));
        }
        if self.fog_mode() != FogMode::Off {
            let fog = self.fog.color.map_or("unity_FogColor".to_owned(), |color| uniforms.vector(color));
            let line = format!("color.rgb = lerp({fog}.rgb, color.rgb, IN.visibility);");
            text.add(match self.fog_mode() {
                FogMode::Global => {
                    format!("#if defined(FOG_LINEAR) || defined(FOG_EXP) || defined(FOG_EXP2)\n{line}\n#endif")
                }
                _ => line,
            });
        }
        text.add("return color;\n}");
        Ok(text)
    }
}

fn has_flat_texture(stage: &TextureStage) -> bool {
    matches!(stage.kind, TextureKind::Flat | TextureKind::Array | TextureKind::Any)
}

fn mesh_channel(name: &Spanned<String>) -> Result<&'static str, Diagnostic> {
    shadelab_shaderlab::names::find(CHANNELS, &name.value).ok_or_else(|| {
        Diagnostic::error(Code::UnknownOption, name.span, format!("`{}` is not a mesh channel", name.value))
            .suggest(&name.value, shadelab_shaderlab::names::words(CHANNELS))
    })
}

fn alpha_test(compare: Scalar, reference: &str, uniforms: &mut Uniforms) -> String {
    let Scalar::Number(number) = compare else {
        let compare = uniforms.scalar(compare);
        return format!(
            "// One less than a comparison's number has a bit for each of less, equal and greater.
            int outcome = color.a < {reference} ? 1 : color.a == {reference} ? 2 : 4;
            if ((((int){compare} - 1) & outcome) == 0) discard;"
        );
    };
    match number as usize {
        1 => "discard;".to_owned(),
        number @ 2..=7 => {
            format!("if (color.a {} {reference}) discard;", [">=", "!=", ">", "<=", "==", "<"][number - 2])
        }
        _ => String::new(),
    }
}
