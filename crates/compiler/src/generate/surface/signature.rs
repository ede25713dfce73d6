//! The author's functions and structs, and whether they fit together as the pragma says.

use shadelab_ir::{Field, FunctionId, Module, Statement, Storage, Type};
use shadelab_source::{Code, Diagnostic, Span, Symbol};

use super::options::{LIGHTING_MODELS, Name, Options};

/// One of a lighting model's functions.
#[derive(Clone, Copy)]
pub struct Lighting {
    /// It takes a `UnityGI`, and not a light's direction and attenuation.
    pub takes_gi: bool,
    pub takes_view: bool,
}

/// What is taken to be the same in every variant.
#[derive(Clone)]
pub struct Signature {
    /// The names of the three structs.
    pub input: Symbol,
    pub output: Symbol,
    pub vertex: Symbol,
    pub has_occlusion: bool,
    pub forward: Option<Lighting>,
    pub deferred: Option<Lighting>,
    pub has_gi: bool,
    /// The tessellation function takes the three corners of a triangle.
    pub tessellates_by_corners: bool,
}

/// The functions that the pragma names, in one variant.
pub struct Functions<'a> {
    pub module: &'a Module,
    pub signature: Signature,
    pub surface: FunctionId,
    /// Those that see the `Input` after the surface function.
    pub finals: Vec<FunctionId>,
    pub input: &'a [Field],
    pub output: &'a [Field],
    pub vertex: &'a [Field],
    /// The vertex function has an `out Input`.
    pub fills_input: bool,
    /// How many components `TRANSFORM_TEX` gives: two, unless the author has redefined it.
    pub uv_size: usize,
}

pub fn invalid(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidSurface, span, message)
}

impl<'a> Functions<'a> {
    /// `entry` takes an `appdata_full`, and starts with a `TRANSFORM_TEX`.
    pub fn find(module: &'a Module, entry: FunctionId, options: &Options) -> Result<Self, Diagnostic> {
        let finder = Finder(module);
        let shape = "(Input IN, inout SurfaceOutput o)";
        let surface = finder.function(options.surface, "surface", shape, |parameters| {
            matches!(parameters, [(Type::Struct(_), _), (Type::Struct(_), storage)] if storage.is_output())
        })?;
        let [input, output] = [0, 1].map(|index| finder.parameters(surface)[index].0);
        let (output_name, output_fields) = finder.members(output);
        let has_output = |name: &str| output_fields.iter().any(|field| *field.name == *name);
        if let Some(missing) = ["Albedo", "Normal", "Emission", "Alpha"].into_iter().find(|name| !has_output(name)) {
            return Err(invalid(module.functions[surface].span, format!("`{output_name}` has no `{missing}`"))
                .hint("a surface's output needs `Albedo`, `Normal`, `Emission` and `Alpha`"));
        }

        let shape = "(inout appdata_full v)` or `(inout appdata_full v, out Input o)";
        let fits = |parameters: &[(Type, Storage)]| match *parameters {
            [(Type::Struct(_), _)] => true,
            [(Type::Struct(_), _), (second, _)] => second == input,
            _ => false,
        };
        let modifier = options.vertex.map(|name| finder.function(name, "vertex", shape, fits)).transpose()?;
        let shape = "()` or `(appdata_full a, appdata_full b, appdata_full c)";
        let fits = |parameters: &[_]| matches!(parameters, [] | [(Type::Struct(_), _), _, _]);
        let factors = options.tessellate.map(|name| finder.function(name, "tessellation", shape, fits)).transpose()?;
        let first_parameter = |function| finder.parameters(function).first().map(|&(ty, _)| ty);
        let vertex = [modifier, factors, Some(entry)].into_iter().flatten().find_map(first_parameter);
        let (vertex_name, vertex_fields) = finder.members(vertex.unwrap_or(Type::Void));

        let mut finals = Vec::new();
        for (name, role, rest) in [
            (options.final_color, "finalcolor", "inout fixed4 color"),
            (
                options.final_gbuffer,
                "finalgbuffer",
                "inout half4 diffuse, inout half4 specular, inout half4 normal, inout half4 emission",
            ),
        ] {
            let shape = format!("(Input IN, {output_name} o, {rest})");
            let fits =
                |parameters: &[(Type, _)]| parameters.len() == shape.split(',').count() && parameters[0].0 == input;
            finals.extend(name.map(|name| finder.function(name, role, &shape, fits)).transpose()?);
        }

        let (forward, deferred, has_gi) = finder.lighting(options, output)?;
        let (input_name, input_fields) = finder.members(input);
        let signature = Signature {
            input: input_name,
            output: output_name,
            vertex: vertex_name,
            has_occlusion: has_output("Occlusion"),
            forward,
            deferred,
            has_gi,
            tessellates_by_corners: factors.and_then(first_parameter).is_some(),
        };
        let fills_input = modifier.is_some_and(|function| finder.parameters(function).len() == 2);
        let (input, output, vertex) = (input_fields, output_fields, vertex_fields);
        let uv_size = match module.functions[entry].body.iter().flatten().next() {
            Some(&Statement::Evaluate(transformed)) => module.types.components(module.expressions[transformed].ty),
            _ => 2,
        };
        Ok(Self { module, signature, surface, finals, input, output, vertex, fills_input, uv_size })
    }

    /// Fails unless the vertex struct has a member, which is needed for `purpose`.
    pub fn require_in_vertex(&self, member: &str, purpose: &str, options: &Options) -> Result<(), Diagnostic> {
        if self.vertex.iter().any(|field| *field.name == *member) {
            return Ok(());
        }
        let span = options.vertex.or(options.tessellate).map_or(options.span, |name| name.span);
        let message = format!("`{}` has no `{member}`, which is needed for {purpose}", self.signature.vertex);
        Err(invalid(span, message).hint("add it, or use `appdata_full`"))
    }
}

struct Finder<'a>(&'a Module);

impl<'a> Finder<'a> {
    /// Those that a call must supply.
    fn parameters(&self, function: FunctionId) -> Vec<(Type, Storage)> {
        let parameters = self.0.functions[function].parameters.iter().map(|&id| &self.0.variables[id]);
        parameters.filter(|each| each.init.is_none()).map(|each| (each.declared.ty, each.storage)).collect()
    }

    fn members(&self, ty: Type) -> (Symbol, &'a [Field]) {
        match ty {
            Type::Struct(id) => (self.0.types[id].name, &self.0.types[id].fields),
            _ => (Symbol::new(&self.0.types.name(ty)), &[]),
        }
    }

    fn names(&self) -> impl Iterator<Item = &'a str> {
        self.0.functions.iter().map(|(_, function)| function.name.as_str())
    }

    /// The last one defined comes first.
    fn overloads(&self, name: &str) -> Vec<FunctionId> {
        let functions = self.0.functions.iter().rev();
        functions.filter(|(_, function)| *function.name == *name && function.body.is_some()).map(|(id, _)| id).collect()
    }

    fn function(
        &self,
        name: Name,
        role: &str,
        shape: &str,
        fits: impl Fn(&[(Type, Storage)]) -> bool,
    ) -> Result<FunctionId, Diagnostic> {
        let (overloads, Name { value, span }) = (self.overloads(&name.value), name);
        let Some(&last) = overloads.first() else {
            let message = format!("there is no {role} function `{value}`");
            return Err(Diagnostic::error(Code::MissingFunction, span, message).suggest(&value, self.names()));
        };
        overloads.into_iter().find(|&function| fits(&self.parameters(function))).ok_or_else(|| {
            invalid(self.0.functions[last].span, format!("`{value}` does not have the parameters of a {role} function"))
                .hint(format!("they are `{shape}`"))
                .note(span, "it is named here")
        })
    }

    /// The forward and deferred functions, and whether there is one for global illumination.
    fn lighting(
        &self,
        options: &Options,
        output: Type,
    ) -> Result<(Option<Lighting>, Option<Lighting>, bool), Diagnostic> {
        let Name { value: model, span } = options.lighting;
        let overloads = |suffix| self.overloads(&format!("Lighting{model}{suffix}"));
        let forward = self.lighting_form(&overloads(""), output, 0, options)?;
        let deferred = self.lighting_form(&overloads("_Deferred"), output, 3, options)?;
        let has_gi = !overloads("_GI").is_empty();
        if forward.is_none() && deferred.is_none() {
            let own = self.names().filter_map(|name| name.strip_prefix("Lighting"));
            let message = format!("there is no lighting function `Lighting{model}`");
            return Err(Diagnostic::error(Code::MissingFunction, span, message)
                .hint("write it, or use Lambert, BlinnPhong, Standard or StandardSpecular")
                .suggest(&model, own.chain(LIGHTING_MODELS)));
        }
        if forward.is_some_and(|forward| forward.takes_gi) && !has_gi {
            let message =
                format!("`Lighting{model}` takes a `UnityGI`, and there is no `Lighting{model}_GI` to fill it");
            let shape = format!("({} s, UnityGIInput data, inout UnityGI gi)", self.0.types.name(output));
            return Err(Diagnostic::error(Code::MissingFunction, span, message)
                .hint(format!("write `void Lighting{model}_GI{shape}`")));
        }
        Ok((forward, deferred, has_gi))
    }

    /// `targets` is how many G-buffer outputs end the parameters.
    fn lighting_form(
        &self,
        overloads: &[FunctionId],
        output: Type,
        targets: usize,
        options: &Options,
    ) -> Result<Option<Lighting>, Diagnostic> {
        let Some(&last) = overloads.first() else { return Ok(None) };
        let takes_output =
            |&function: &FunctionId| self.parameters(function).first().is_some_and(|own| own.0 == output);
        let id = overloads.iter().copied().find(takes_output).unwrap_or(last);
        let (function, parameters) = (&self.0.functions[id], self.parameters(id));
        let types: Vec<_> = parameters[..parameters.len().saturating_sub(targets)].iter().map(|&(ty, _)| ty).collect();
        let output_name = self.0.types.name(output);
        let (takes_gi, takes_view) = match types[..] {
            [first @ Type::Struct(_), ..] if first != output => {
                let (surface, taken) = (options.surface.value, self.0.types.name(first));
                let message = format!("`{surface}` fills a `{output_name}`, and `{}` takes a `{taken}`", function.name);
                return Err(
                    invalid(options.lighting.span, message).hint(format!("give `{surface}` an `inout {taken}`"))
                );
            }
            [_, Type::Struct(_)] => (true, false),
            [_, _, Type::Struct(_)] => (true, true),
            [_, _, _] if targets == 0 => (false, false),
            [_, _, _, _] if targets == 0 => (false, true),
            _ => {
                let forms = match targets {
                    0 => "half3 lightDir, [half3 viewDir,] half atten)` or `(s, [half3 viewDir,] UnityGI gi",
                    _ => "[half3 viewDir,] UnityGI gi, out half4 diffuse, out half4 specular, out half4 normal",
                };
                let message = format!("`{}` does not have the parameters of a lighting function", function.name);
                return Err(invalid(function.span, message).hint(format!("they are `({output_name} s, {forms})`")));
            }
        };
        Ok(Some(Lighting { takes_gi, takes_view }))
    }
}
