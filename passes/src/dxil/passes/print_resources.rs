//! `print<dxil-resources>`: the table of bindings, in the columns that DXC uses.
//!
//! ```text
//! ; Name           Type  Format         Dim      ID      HLSL Bind     Count
//! ; Particles       UAV  struct         r/w      U0             u0         1
//! ```

use crate::dxil::model::resources::{Binding, Class, Kind, UNBOUNDED};
use crate::dxil::model::shader_info::ShaderInfo;
use crate::ir::Module;
use crate::pipeline::diagnostic::Report;

const HEADINGS: [&str; 7] = ["Name", "Type", "Format", "Dim", "ID", "HLSL Bind", "Count"];
const WIDTHS: [usize; 7] = [30, 10, 7, 11, 7, 14, 9];

pub(crate) fn print(module: &Module<'_>, report: &mut Report) {
    let Some(ShaderInfo { resources, .. }) = ShaderInfo::of(module, report) else {
        return;
    };
    let heading = [HEADINGS.map(String::from), WIDTHS.map(|it| "-".repeat(it))];
    report.printed += ";\n; Resource Bindings:\n;\n";
    for [name, rest @ ..] in heading
        .into_iter()
        .chain(resources.bindings().iter().map(row))
    {
        report.printed += &format!("; {name:0$}", WIDTHS[0]);
        for (cell, width) in rest.iter().zip(&WIDTHS[1..]) {
            report.printed += &format!(" {cell:>width$}");
        }
        report.printed += "\n";
    }
    report.printed += ";\n";
}

fn row(binding: &Binding<'_>) -> [String; 7] {
    let (class, letter) = match binding.ty.class {
        Class::Srv => ("SRV", "t"),
        Class::Uav => ("UAV", "u"),
        Class::CBuffer => ("cbuffer", "cb"),
        Class::Sampler => ("sampler", "s"),
    };
    let format = match (binding.ty.element_type, binding.ty.kind) {
        (Some(element), _) => format!("{element:?}").to_lowercase(),
        (_, Kind::StructuredBuffer) => "struct".into(),
        (_, Kind::CBuffer | Kind::Sampler) => "NA".into(),
        _ => "byte".into(),
    };
    [
        binding.name.escape_debug().to_string(),
        class.into(),
        format,
        dimension(binding),
        format!("{}{}", letter.to_uppercase(), binding.id),
        match binding.space {
            0 => format!("{letter}{}", binding.lower),
            space => format!("{letter}{},space{space}", binding.lower),
        },
        match binding.size {
            UNBOUNDED => "unbounded".into(),
            size => size.to_string(),
        },
    ]
}

fn dimension(binding: &Binding<'_>) -> String {
    match binding.ty.kind {
        Kind::Texture1D => "1d",
        Kind::Texture2D => "2d",
        Kind::Texture3D => "3d",
        Kind::TextureCube => "cube",
        Kind::Texture1DArray => "1darray",
        Kind::Texture2DArray => "2darray",
        Kind::TextureCubeArray => "cubearray",
        Kind::Texture2DMS => return format!("2dMS{}", binding.ty.samples),
        Kind::Texture2DMSArray => return format!("2darrayMS{}", binding.ty.samples),
        Kind::FeedbackTexture2D => "fbtex2d",
        Kind::FeedbackTexture2DArray => "fbtex2darray",
        Kind::TypedBuffer => "buf",
        Kind::CBuffer | Kind::Sampler => "NA",
        Kind::RawBuffer | Kind::StructuredBuffer => match binding.ty.class {
            Class::Uav if binding.has_counter => "r/w+cnt",
            Class::Uav => "r/w",
            _ => "r/o",
        },
    }
    .into()
}
