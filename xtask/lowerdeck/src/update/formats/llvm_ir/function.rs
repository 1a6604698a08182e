//! The block of checks for one function under one prefix.

use std::borrow::Cow;

use super::captures::Block;
use super::compare::checked_part;
use super::module::Function;
use super::scan::Context;
use crate::update::captures::Regexes;
use crate::update::draft::blocks::Generator;
use crate::update::draft::repairs::Repair;
use crate::update::draft::writer::Writer;
use crate::update::error::Error;
use crate::update::existing::check::Kind;
use crate::update::existing::{ANY_HEAD, ATTRIBUTES_COMMENT};
use crate::update::options::{CheckGlobals, Flags};
use crate::update::text::{lines, replace, static_regex};

impl<'a> Generator<'a> {
    /// Writes the block of `prefix`, which comes last in `through`.
    pub(crate) fn write_function(
        &mut self,
        key: &str,
        prefix: &'a str,
        through: &[&'a str],
        flags: &Flags,
        out: &mut Writer<'_>,
    ) -> Result<(), Error> {
        // The runs agree up to the names of arguments, and the last one supplies those.
        let module = self
            .runs
            .iter()
            .rfind(|run| run.has(prefix))
            .and_then(|run| run.module);
        let Some((module, function)) = module.and_then(|it| Some((it, it.function(key)?))) else {
            return Ok(());
        };
        let separate = self.repairs.has(Repair::SeparateNames);
        let context = Context::Function {
            labels: self.file_flags.version() >= 5,
            symbols: !separate,
        };
        let style = self.style((!flags.preserve_names).then_some(context), module, through);
        let signature = self.signature(function);

        let mut block = Block::new(
            style,
            &self.captured,
            &mut self.names,
            function.body.len() + 1,
        );
        block.add_line(&signature, true);
        function
            .body
            .iter()
            .for_each(|line| block.add_line(checked_part(line, flags), false));
        let (mut template, new_globals) = block.finish();
        if separate {
            template.separate_names(&mut self.names);
        } else if template.has_shadowed_use() {
            return Err(Error::Clash);
        }
        let reset = self.file_flags.reset_variable_names;
        let old = if reset {
            Vec::new()
        } else {
            self.old.function_patterns(key, prefix)
        };
        let narrow = self.repairs.has(Repair::NarrowPatterns);
        let regexes = if narrow {
            Regexes::Any
        } else {
            Regexes::WithoutBrackets
        };
        let patterns = template.render_like(&old, 1, regexes, &mut self.names);

        let (signature, body) = patterns.split_once('\n').unwrap_or_default();
        self.write_header(function, signature, prefix, flags, out);
        // When filters leave no body, the format has no spacer and forgets the captures.
        if !function.body.is_empty() {
            self.write_body(function, body, prefix, out);
            self.captured.extend(prefix, new_globals);
        }
        self.checked.insert(&function.key);
        self.used.insert(prefix);
        Ok(())
    }

    fn signature(&self, function: &'a Function<'a>) -> Cow<'a, str> {
        let signature = Cow::Borrowed(&*function.signature);
        if !self.file_flags.checks_signature() {
            Cow::Borrowed("(")
        } else if self.file_flags.globals() == CheckGlobals::None && signature.contains('!') {
            without_attachments(signature)
        } else {
            signature
        }
    }

    fn write_header(
        &self,
        function: &Function<'_>,
        signature: &str,
        prefix: &str,
        flags: &Flags,
        out: &mut Writer<'_>,
    ) {
        if let Some(attributes) = &function.attributes {
            out.check(
                prefix,
                Kind::Plain,
                1,
                &[ATTRIBUTES_COMMENT, attributes].concat(),
            );
        }
        let (version, anchored) = (
            self.file_flags.version(),
            self.repairs.has(Repair::AnchorLabels),
        );
        let (define, head) = match version {
            2.. => ("define ", &*function.head),
            _ if anchored => ("{{^}}define ", ANY_HEAD),
            _ if flags.checks_signature() => ("define ", ANY_HEAD),
            _ => ("", ""),
        };
        // A label cannot hold captures.
        let on_label = match signature.contains("[[") {
            true => usize::from(version >= 3 || anchored),
            false => signature.len(),
        };
        let (on_label, rest) = signature.split_at(on_label);
        out.check(
            prefix,
            Kind::Label,
            1,
            &[define, head, "@", &function.name, on_label].concat(),
        );
        if !rest.is_empty() {
            out.check(prefix, Kind::Same, 1, rest);
        }
    }

    fn write_body(&self, function: &Function<'_>, body: &str, prefix: &str, out: &mut Writer<'_>) {
        let gaps = self.file_flags.filters.leave_gaps();
        let checks_empty_lines =
            self.file_flags.version() >= 7 && !(gaps && self.repairs.has(Repair::NarrowPatterns));
        let mut after_gap = false;
        for (pattern, line) in lines(body).zip(&function.body) {
            if line.is_empty() && checks_empty_lines && !after_gap {
                out.check(prefix, Kind::Empty, 0, "");
            } else if pattern.is_empty() {
                after_gap = true;
            } else if std::mem::take(&mut after_gap) {
                out.check(prefix, Kind::Plain, 7, pattern);
            } else {
                out.check(
                    prefix,
                    if gaps { Kind::Plain } else { Kind::Next },
                    2,
                    pattern,
                );
            }
        }
        out.spacer();
    }
}

/// Puts one wildcard in place of each run of attachments other than `!dbg`.
fn without_attachments(signature: Cow<'_, str>) -> Cow<'_, str> {
    const MARK: &str = "\0";
    let attachment = static_regex!(r"!([a-zA-Z_][0-9a-zA-Z_]*)(?: ![0-9]+)? ?");
    let marked = replace(signature, attachment, |found: &regex::Captures<'_>| {
        if &found[1] == "dbg" {
            found[0].to_owned()
        } else {
            MARK.to_owned()
        }
    });
    replace(marked, static_regex!("\0+"), "{{.*}}")
}
