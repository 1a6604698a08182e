//! Running a shader with `lli`. A handle is its register, and each register has 256 bytes.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use crate::shader::{BYTES, CONSTANTS, ITEMS, PIXELS};

/// Fills the buffers with noise, runs the shader, and writes them out.
const DRIVER: &str = r#"
    @buffers = global [512 x i32] undef, align 16
    declare i64 @write(i32, ptr, i64)

    define ptr @element(i32 %register, i32 %index) {
      %is.bytes = icmp ult i32 %register, 2
      %stride = select i1 %is.bytes, i32 1, i32 16
      %offset = mul i32 %index, %stride
      %at = getelementptr [256 x i8], ptr @buffers, i32 %register, i32 %offset
      ret ptr %at
    }

    ; An offset past the stride wraps round, and so gives a wrong result.
define ptr @field(i32 %register, i32 %index, i32 %offset) {
      %is.bytes = icmp ult i32 %register, 2
      %in.element = urem i32 %offset, 16
  %used = select i1 %is.bytes, i32 0, i32 %in.element
      %element = call ptr @element(i32 %register, i32 %index)
      %at = getelementptr i8, ptr %element, i32 %used
      ret ptr %at
    }

    define i32 @main() {
    entry:
      br label %fill
    fill:
      %index = phi i32 [ 0, %entry ], [ %next, %fill ]
      %next = add i32 %index, 1
      %noise = mul i32 %next, 2654435761
      %word = getelementptr i32, ptr @buffers, i32 %index
      store i32 %noise, ptr %word
      %more = icmp ult i32 %next, 512
      br i1 %more, label %fill, label %run
    run:
      call void @shader()
      call i64 @write(i32 1, ptr @buffers, i64 2048)
      ret i32 0
    }
"#;

/// What the buffers hold after `shader` has run.
pub(crate) fn run(shader: &str) -> Vec<u8> {
    let plain = [BYTES, CONSTANTS, ITEMS, PIXELS]
        .iter()
        .fold(shader.replace("@llvm.dx.", "@dx."), |text, handle| {
            text.replace(handle, "i32")
        });
    let mut program = tempfile::NamedTempFile::new().unwrap();
    for line in plain.lines().filter(|line| !line.starts_with("target ")) {
        let declaration = line
            .strip_prefix("declare ")
            .filter(|it| it.contains("@dx."));
        writeln!(program, "{}", declaration.map_or(line.to_owned(), define)).unwrap();
    }
    program.write_all(DRIVER.as_bytes()).unwrap();
    let lli = Path::new(env!("LLVM_BINDIR")).join("lli");
    let output = Command::new(lli)
        .arg("-O0")
        .arg(program.path())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// Gives an intrinsic a body. Its parameters are `%0`, `%1` and so on.
fn define(declaration: &str) -> String {
    let (result, rest) = declaration.split_once(" @dx.resource.").unwrap();
    let (name, parameters) = rest.split_once('(').unwrap();
    let parameters = parameters.rsplit_once(')').unwrap().0;
    let stored = parameters.rsplit(", ").next().unwrap();
    let locate = |offset: &str| format!("%at = call ptr @field(i32 %0, i32 %1, i32 {offset})\n");
    let load = || {
        let ty = result.trim_start_matches("{ ").trim_end_matches(", i1 }");
        format!("%x = load {ty}, ptr %at, align 1\n%r = insertvalue {result} undef, {ty} %x, 0")
    };
    let is = |prefix: &str| name.starts_with(prefix);
    let body = match () {
        () if is("handlefrombinding") => "%r = add i32 %1, %3".to_owned(),
        () if is("nonuniformindex") => "%r = add i32 %0, 0".to_owned(),
        () if is("getpointer") => "%r = call ptr @element(i32 %0, i32 %1)".to_owned(),
        () if is("load.rawbuffer") => locate("%2") + &load(),
        () if is("load.typedbuffer") => locate("0") + &load(),
        () if is("store.rawbuffer") => {
            locate("%2") + &format!("store {stored} %3, ptr %at, align 1")
        }
        () if is("store.typedbuffer") => locate("0") + &format!("store {stored} %2, ptr %at"),
        // Only `and` (1) and `or` are made of stores.
        () if is("atomic.binop") => "%at = call ptr @field(i32 %0, i32 %2, i32 %3)
            %r = load i32, ptr %at
            %and = and i32 %r, %5
            %or = or i32 %r, %5
            %is.and = icmp eq i32 %1, 1
            %new = select i1 %is.and, i32 %and, i32 %or
            store i32 %new, ptr %at"
            .to_owned(),
        () if is("load.cbufferrow") => format!(
            "%byte = mul i32 %1, 16
             %at = call ptr @element(i32 %0, i32 %byte)
             %r = load {result}, ptr %at"
        ),
        () => panic!("the host lacks {name}"),
    };
    let returned = if result == "void" { "" } else { "%r" };
    format!(
        "define {result} @dx.resource.{name}({parameters}) {{\n{body}\nret {result} {returned}\n}}"
    )
}
