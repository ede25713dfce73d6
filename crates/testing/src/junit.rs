//! The outcome as JUnit XML, which CI systems show as a list of tests.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};
use shadelab::SourceMap;

use crate::{Case, Outcome, Suite, Verdict};

type Xml = Writer<Vec<u8>>;

/// XML has no way to write most control characters.
fn legal(text: &str) -> String {
    text.replace(
        |c: char| (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}

fn totals<'a>(cases: impl Iterator<Item = &'a Case>) -> Vec<(&'static str, String)> {
    let cases: Vec<_> = cases.collect();
    let count = |is: fn(&Verdict) -> bool| cases.iter().filter(|case| is(&case.verdict)).count().to_string();
    vec![
        ("tests", cases.len().to_string()),
        ("failures", count(|verdict| matches!(verdict, Verdict::Failed(_)))),
        ("errors", count(|verdict| matches!(verdict, Verdict::Broken(_)))),
        ("time", format!("{:.3}", cases.iter().map(|case| case.duration.as_secs_f64()).sum::<f64>())),
    ]
}

fn element<'a>(
    xml: &'a mut Xml,
    name: &'a str,
    attributes: &[(&str, String)],
) -> quick_xml::ElementWriter<'a, Vec<u8>> {
    let add = |element: quick_xml::ElementWriter<'a, _>, (name, value): &(&str, String)| {
        element.with_attribute((*name, &*legal(value)))
    };
    attributes.iter().fold(xml.create_element(name), add)
}

fn write_case(xml: &mut Xml, suite: &Suite, case: &Case, sources: &SourceMap) -> io::Result<()> {
    let (path, seconds) = (suite.path.display().to_string(), format!("{:.3}", case.duration.as_secs_f64()));
    let mut attributes =
        vec![("name", case.name.clone()), ("classname", path.clone()), ("file", path), ("time", seconds)];
    attributes.extend(sources.locate(case.span).map(|place| ("line", place.line.to_string())));
    let Some(first) = case.verdict.errors().first() else {
        return element(xml, "testcase", &attributes).write_empty().map(drop);
    };
    let name = if matches!(case.verdict, Verdict::Failed(_)) { "failure" } else { "error" };
    let about = [("type", first.code.name().to_owned()), ("message", first.message.clone())];
    let text = legal(&case.verdict.explained(sources));
    let explain = |xml: &mut Xml| element(xml, name, &about).write_text_content(BytesText::new(&text)).map(drop);
    element(xml, "testcase", &attributes).write_inner_content(explain).map(drop)
}

impl Outcome {
    /// A scene is a suite. A picture that is not as expected is a failure, and one that cannot be drawn an error.
    pub fn to_junit(&self, sources: &SourceMap) -> Vec<u8> {
        let write_suite = |xml: &mut Xml, suite: &Suite| {
            let attributes = [vec![("name", suite.path.display().to_string())], totals(suite.cases.iter())].concat();
            let cases = |xml: &mut Xml| suite.cases.iter().try_for_each(|case| write_case(xml, suite, case, sources));
            element(xml, "testsuite", &attributes).write_inner_content(cases).map(drop)
        };
        let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
        let written = xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None))).and_then(|()| {
            let suites = |xml: &mut Xml| self.suites.iter().try_for_each(|suite| write_suite(xml, suite));
            element(&mut xml, "testsuites", &totals(self.cases())).write_inner_content(suites).map(drop)
        });
        written.expect("memory can be written to");
        xml.into_inner()
    }
}
