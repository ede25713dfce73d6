//! The debugger's findings as text for a terminal.

use std::fmt::{self, Display, Write};

use shadelab_device::{Blend, BlendOp, Compare, Cull, Fate, RenderState};
use shadelab_ir::{Kind, Shape};
use shadelab_pipeline::Purpose;
use shadelab_source::{SourceMap, Span};

use super::{Action, DrawInfo, Extent, Fragment, Painting, PixelHistory, PixelState, Run, Step, Touch, Value};

/// A line of source is cut after this many characters.
const LONGEST_LINE: usize = 160;

impl Display for Value {
    /// Floats have the digits that tell them from their neighbours, and no more.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let spell = |number: f64| match self.kind {
            Kind::Bool => (number != 0.0).to_string(),
            Kind::Int | Kind::Uint => number.to_string(),
            _ => float(number as f32),
        };
        let numbers: Vec<_> = self.numbers().map(spell).collect();
        let rows: Vec<_> =
            numbers.chunks(self.shape.rows_and_columns().1).map(|row| format!("({})", row.join(", "))).collect();
        match self.shape {
            Shape::Scalar => formatter.write_str(&numbers[0]),
            Shape::Vector(_) => formatter.write_str(&rows[0]),
            Shape::Matrix(..) => write!(formatter, "({})", rows.join(", ")),
        }
    }
}

fn float(number: f32) -> String {
    let spelt = format!("{number:?}");
    spelt.strip_suffix(".0").map_or(spelt.clone(), Into::into)
}

impl Fragment {
    /// `culled`, `clipped`, `stencil`, `depth`, `blended` or `written`.
    pub fn fate_name(&self, draw: &DrawInfo) -> &'static str {
        match self.fate {
            Fate::Culled => "culled",
            Fate::Discarded => "clipped",
            Fate::FailedStencil => "stencil",
            Fate::FailedDepth => "depth",
            Fate::Passed if draw.state.targets[0].blend.is_some() => "blended",
            Fate::Passed => "written",
        }
    }

    pub(super) fn explanation(&self, draw: &DrawInfo) -> String {
        let stencil = draw.state.stencil;
        match self.fate {
            Fate::Culled => format!("culled by `{}`", cull(&draw.state)),
            Fate::Discarded => "clipped by its fragment program".into(),
            Fate::FailedStencil => {
                let compare = if self.is_front { stencil.front } else { stencil.back }.compare;
                format!(
                    "fails the stencil test `Ref {} ReadMask {} Comp {compare:?}`",
                    stencil.reference, stencil.read_mask
                )
            }
            Fate::FailedDepth => format!("fails the depth test `{}`", depth_test(&draw.state)),
            Fate::Passed => blend(&draw.state).map_or("written".into(), |blend| format!("blended by `{blend}`")),
        }
    }
}

impl DrawInfo {
    pub fn purpose_name(&self) -> &'static str {
        match self.purpose {
            Purpose::RenderTexture => "render texture",
            Purpose::ShadowMap => "shadow map",
            Purpose::DepthTexture => "depth texture",
            Purpose::DepthNormals => "depth and normals",
            Purpose::ScreenShadows => "screen shadows",
            Purpose::GBuffer => "G-buffer",
            Purpose::Picture => "picture",
            Purpose::Effect => "image effect",
        }
    }

    /// Its render state, in ShaderLab's words.
    pub fn commands(&self) -> Vec<String> {
        let writes = format!("ZWrite {}", if self.state.depth.write { "On" } else { "Off" });
        [cull(&self.state), depth_test(&self.state), writes].into_iter().chain(blend(&self.state)).collect()
    }
}

fn cull(state: &RenderState) -> String {
    if state.cull == Cull::None { "Cull Off".into() } else { format!("Cull {:?}", state.cull) }
}

/// The device's comparison is for reversed depth.
fn depth_test(state: &RenderState) -> String {
    match state.depth.compare.reversed() {
        Compare::LessEqual => "ZTest LEqual".into(),
        Compare::GreaterEqual => "ZTest GEqual".into(),
        other => format!("ZTest {other:?}"),
    }
}

fn blend(state: &RenderState) -> Option<String> {
    let [color, alpha] = state.targets[0].blend?;
    let factors = |own: Blend| format!("{:?} {:?}", own.source, own.destination);
    let apart = if factors(alpha) == factors(color) { String::new() } else { format!(", {}", factors(alpha)) };
    let operation = match color.op {
        BlendOp::Add => "",
        BlendOp::Subtract => " BlendOp Sub",
        BlendOp::ReverseSubtract => " BlendOp RevSub",
        BlendOp::Min => " BlendOp Min",
        BlendOp::Max => " BlendOp Max",
    };
    Some(format!("Blend {}{apart}{operation}", factors(color)))
}

/// The file and number of the line that a span starts on, and its text.
pub(super) fn source_line(sources: &SourceMap, span: Span) -> Option<(std::path::PathBuf, usize, String)> {
    let file = sources.file(span)?;
    let (line, start) = file.line_of(file.range(span).start);
    let text = file.text[start..].trim_start_matches([' ', '\t']).chars().take(LONGEST_LINE).take_while(|&c| c != '\n');
    Some((file.path.clone(), line, String::from_iter(text).trim_end().to_owned()))
}

impl PixelHistory {
    pub fn to_text(&self, sources: &SourceMap) -> String {
        let (mut writer, [x, y]) = (Writer { text: String::new(), sources }, self.pixel);
        self.draws.iter().for_each(|touch| writer.touch(touch));
        let [red, green, blue, alpha] = self.color;
        writer.line(0, format!("pixel {x},{y} is {red}, {green}, {blue}, {alpha} (#{red:02x}{green:02x}{blue:02x})"));
        writer.text
    }
}

impl Painting {
    pub fn to_text(&self) -> String {
        let Extent { pixels, not_finite, range } = self.extent();
        let range = range.map(|ends| ends.map(|end| end.map(float).join(", ")));
        let range = range.map(|[low, high]| format!(", from ({low}) to ({high})")).unwrap_or_default();
        let odd = if not_finite > 0 { format!("; {not_finite} are not finite") } else { String::new() };
        format!("{pixels} pixels have a value{range}{odd}\n")
    }
}

struct Writer<'a> {
    text: String,
    sources: &'a SourceMap,
}

impl Writer<'_> {
    /// What a file has of control characters does not reach the terminal.
    fn line(&mut self, depth: usize, text: impl AsRef<str>) {
        let text = crate::printable(text.as_ref().replace('\t', " "));
        writeln!(self.text, "{:1$}{text}", "", 2 * depth).expect("a string can be written to");
    }

    fn touch(&mut self, Touch { draw, before, after, fragments }: &Touch) {
        let pass = draw.pass.as_ref().map(|pass| format!(", pass {pass}")).unwrap_or_default();
        let object = draw.object.map(|object| format!(", object {object}")).unwrap_or_default();
        self.line(0, format!("draw {} ({}): \"{}\"{pass}{object}", draw.number, draw.purpose_name(), draw.shader));
        if !draw.keywords.is_empty() {
            self.line(
                1,
                format!("keywords: {}", Vec::from_iter(draw.keywords.iter().map(|own| own.as_str())).join(" ")),
            );
        }
        for fragment in fragments {
            let (side, fate) = (if fragment.is_front { "front" } else { "back" }, fragment.explanation(draw));
            self.line(1, format!("primitive {} ({side}, depth {}): {fate}", fragment.primitive, float(fragment.depth)));
            fragment.runs.iter().for_each(|run| self.run(run));
            fragment.outputs.iter().for_each(|output| self.line(2, format!("{} = {output}", output.name)));
        }
        for ((name, before), (_, after)) in held(before).into_iter().zip(held(after)).filter(|(old, new)| old != new) {
            self.line(1, format!("{name}: {before} -> {after}"));
        }
        self.line(0, "");
    }

    fn run(&mut self, run: &Run) {
        if run.steps.is_empty() {
            return;
        }
        self.line(
            2,
            run.vertex.map_or_else(|| format!("{} program", run.stage.name()), |vertex| format!("vertex {vertex}")),
        );
        run.uniforms.iter().for_each(|uniform| self.line(3, format!("uniform {} = {uniform}", uniform.name)));
        self.steps(3, &run.steps, None);
        if run.is_cut {
            self.line(3, "(it goes on for longer than is kept)");
        }
    }

    /// A line of source is written once for all its steps in a row. `above` is the one that has been written last.
    fn steps(&mut self, depth: usize, steps: &[Step], mut above: Option<String>) {
        for step in steps {
            let line = source_line(self.sources, step.span).map(|(path, number, text)| {
                format!("{}:{number}: {text}", path.file_name().unwrap_or_default().display())
            });
            let is_pass = matches!(step.action, Action::Pass(_));
            if let Some(line) = line.as_ref().filter(|_| line != above && !is_pass) {
                self.line(depth, line);
            }
            above = line;
            let inner = depth + if is_pass { 0 } else { 2 };
            let values = |this: &mut Self, unnamed: &str| {
                for value in &step.values {
                    let is_named = value.name.starts_with(|c| c != '.' && c != '[');
                    this.line(inner, format!("{}{} = {value}", if is_named { "" } else { unnamed }, value.name));
                }
            };
            match &step.action {
                Action::Call(function) => {
                    self.steps(inner, &step.steps, above.clone());
                    values(self, &format!("{function}()"));
                }
                Action::Loop => self.steps(inner, &step.steps, None),
                Action::Pass(number) => {
                    let counter = String::from_iter(step.values.iter().map(|own| format!(": {} = {own}", own.name)));
                    self.line(inner, format!("pass {number}{counter}"));
                    self.steps(inner + 1, &step.steps, None);
                }
                Action::Discard => self.line(inner, "discarded"),
                Action::Arguments | Action::Store => values(self, ""),
                Action::Return => values(self, "result"),
                Action::If => values(self, "condition"),
                Action::Switch => values(self, "selector"),
                Action::Clip => values(self, "clip"),
                Action::NotFinite => {
                    let code = self.sources.text(step.span).unwrap_or_default();
                    values(self, &format!("not finite: {}", String::from_iter(code.chars().take(LONGEST_LINE))))
                }
            }
        }
    }
}

fn held(state: &PixelState) -> Vec<(String, String)> {
    let name = |index| if state.colors.len() == 1 { "colour".into() } else { format!("colour {index}") };
    let colors =
        state.colors.iter().enumerate().map(|(index, own)| (name(index), format!("({})", own.map(float).join(", "))));
    let depth = state.depth.map(|depth| ("depth".into(), float(depth)));
    colors.chain(depth).chain(state.stencil.map(|stencil| ("stencil".into(), stencil.to_string()))).collect()
}
