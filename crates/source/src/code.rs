macro_rules! codes {
    ($($variant:ident $name:literal $meaning:literal,)*) => {
        /// The stable name of a kind of diagnostic.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
        pub enum Code {
            $(#[doc = $meaning] $variant,)*
        }

        impl Code {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|code| code.name() == name)
            }

            pub fn meaning(self) -> &'static str {
                match self {
                    $(Self::$variant => $meaning,)*
                }
            }
        }
    };
}

codes! {
    UnreadableFile "unreadable-file" "A file cannot be read or decoded.",
    InvalidScene "invalid-scene" "A scene file has bad syntax, an unknown key or a value out of range.",
    TestFailed "test-failed" "A picture is not as an `[[expect]]` of its scene says.",
    InvalidValue "invalid-value" "A value does not fit the property or variable that it is given to.",
    UnknownProperty "unknown-property" "A value is set for a name that the shader does not have.",
    ShaderLabSyntax "shaderlab-syntax" "ShaderLab that Unity cannot parse.",
    UnknownCommand "unknown-command" "A word that is no ShaderLab command, or none in this block.",
    UnknownOption "unknown-option" "A ShaderLab command or tag is given a value that it does not take.",
    UnknownShader "unknown-shader" "No shader or pass has the name that is asked for.",
    ShaderCycle "shader-cycle" "`UsePass` or `Fallback` commands lead round in a circle.",
    NoSubShader "no-subshader" "Neither the shader nor its fallbacks have a SubShader that can run.",
    InvalidPragma "invalid-pragma" "A `#pragma` that Unity reads is missing or malformed.",
    InvalidSurface "invalid-surface" "A surface shader's functions or structs are not as its `#pragma surface` needs them.",
    InvalidDirective "invalid-directive" "A preprocessor directive is unknown, malformed or unbalanced.",
    IncludeNotFound "include-not-found" "An included file does not exist.",
    MissingPackage "missing-package" "An include names a package that is nowhere to be found.",
    MacroArguments "macro-arguments" "A macro is used with the wrong number of arguments.",
    ErrorDirective "error-directive" "The preprocessor reached an `#error` or `#warning`.",
    Syntax "syntax" "Cg/HLSL that cannot be parsed.",
    UndeclaredIdentifier "undeclared-identifier" "A variable or function is used but not declared.",
    UnknownType "unknown-type" "A name that is no type stands where a type must.",
    UnknownMember "unknown-member" "A struct or object has no such field or method.",
    InvalidSwizzle "invalid-swizzle" "A swizzle names a component that the value lacks.",
    Redefinition "redefinition" "A name is declared twice in one scope.",
    TypeMismatch "type-mismatch" "A value cannot be converted to the type that is needed.",
    ImplicitTruncation "implicit-truncation" "A vector or matrix silently loses components.",
    NoMatchingCall "no-matching-call" "No overload of a function takes these arguments.",
    NotAssignable "not-assignable" "Something constant or temporary is written to.",
    NotConstant "not-constant" "A value must be known when compiling and is not.",
    IndexOutOfBounds "index-out-of-bounds" "A constant index lies outside its array, vector or matrix.",
    InvalidDeclaration "invalid-declaration" "A declaration has a type, size or modifier that is not allowed there.",
    InvalidControlFlow "invalid-control-flow" "A misplaced `break`, `continue`, `case` or `return`, or a missing `return`.",
    Recursion "recursion" "A function calls itself, which HLSL forbids.",
    MissingFunction "missing-function" "An entry point or a called function has no body.",
    InvalidSemantic "invalid-semantic" "An entry point's input or output lacks a semantic or has a wrong one.",
    WrongStage "wrong-stage" "A program does what only another stage's can, such as `tex2D` in a vertex program.",
    InvalidStage "invalid-stage" "A geometry, hull or domain program has missing or wrong attributes or parameters.",
    InvalidAttribute "invalid-attribute" "An attribute such as `[unroll]` is repeated, misplaced or at odds with another.",
    InvalidRegister "invalid-register" "A `register` or `packoffset` is malformed, misplaced or taken.",
    DivisionByZero "division-by-zero" "An integer is divided by a constant zero.",
    UninitializedVariable "uninitialized-variable" "A variable is read before anything is stored in it.",
    IncompleteOutput "incomplete-output" "Part of an output is never written.",
    GradientInLoop "gradient-in-loop" "A loop that pixels leave at different times needs derivatives.",
    UnwrittenVarying "unwritten-varying" "The fragment program reads an input that the vertex program does not output.",
    EndlessLoop "endless-loop" "A loop ran too long while drawing.",
    LimitExceeded "limit-exceeded" "The input is past one of the stated limits.",
    NotChecked "not-checked" "Part of a shader was left out of the check.",
    MissingStereo "missing-stereo" "A pass draws in one eye only in single-pass VR.",
    IncludeCase "include-case" "An include is found only on file systems that ignore case.",
    TooManySamplers "too-many-samplers" "A stage uses more than 16 samplers.",
    TooManyInterpolators "too-many-interpolators" "A pass has more interpolators than its target promises.",
    VaryingMismatch "varying-mismatch" "A stage reads a varying as another type than it was written as.",
    GeometryOnMetal "geometry-on-metal" "A shader needs a geometry stage, which Metal lacks.",
    PropertyType "property-type" "A property and its uniform have types that do not go together.",
    UndeclaredKeyword "undeclared-keyword" "A property sets a keyword that no pragma declares.",
    MisspeltName "misspelt-name" "Unity ignores a pragma or tag whose name is close to one that it knows.",
    StaticShadow "static-shadow" "A shader moves its vertices, and its shadow stays where it was.",
    VariantBudget "variant-budget" "A build must hold more variants of a pass than the budget allows.",
    InvalidAsset "invalid-asset" "A Unity material, scene, prefab or mesh is damaged, or is saved in binary form.",
    MissingAsset "missing-asset" "A texture, mesh, material or prefab that an asset refers to is not in the project.",
    MissingShader "missing-shader" "A material's shader is not in the project, so Unity draws it pink.",
    WrongPipeline "wrong-pipeline" "A material's shader is for another render pipeline than the project's, so Unity draws it pink.",
    LeftOut "left-out" "Part of a Unity scene, asset or model is not drawn.",
    EmptyPicture "empty-picture" "Nothing of a picture's subject shows, for the reason that is given.",
    NotFinite "not-finite" "The debugger found where a NaN or an infinity arises.",
    Unsupported "unsupported" "Valid input that shadelab cannot draw.",
    InternalError "internal-error" "shadelab itself went wrong on this input.",
}
