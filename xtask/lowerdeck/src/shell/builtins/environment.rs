//! Commands about the shell itself: its folder, variables and limits.

use super::call::{Call, Failure, Outcome};

fn only_argument<'a>(call: &Call<'a>) -> Outcome<&'a str> {
    match call.args {
        [argument] => Ok(argument),
        _ => Failure::usage("takes exactly one argument"),
    }
}

pub(super) fn cd(call: &mut Call<'_>) -> Outcome {
    let name = only_argument(call)?;
    // The `.` makes this fail for a file.
    let folder = call.path(name).join(".").canonicalize();
    call.state.folder = folder.map_err(Failure::about(name))?;
    Ok(())
}

pub(super) fn pushd(call: &mut Call<'_>) -> Outcome {
    let previous = call.state.folder.clone();
    cd(call)?;
    call.state.folder_stack.push(previous);
    Ok(())
}

pub(super) fn popd(call: &mut Call<'_>) -> Outcome {
    if !call.args.is_empty() {
        return Failure::usage("takes no arguments");
    }
    let Some(folder) = call.state.folder_stack.pop() else {
        return Failure::usage("directory stack empty");
    };
    call.state.folder = folder;
    Ok(())
}

pub(super) fn export(call: &mut Call<'_>) -> Outcome {
    if let Some((name, value)) = only_argument(call)?.split_once('=') {
        call.state.environment.insert(name.into(), value.into());
    }
    Ok(())
}

/// `env` with no command to run.
pub(super) fn env(call: &mut Call<'_>) -> Outcome {
    for (name, value) in &call.stage.environment {
        let entry = [name, value].map(|text| text.as_encoded_bytes());
        call.print(&[entry[0], b"=", entry[1], b"\n"].concat())?;
    }
    Ok(())
}

pub(super) fn umask(call: &mut Call<'_>) -> Outcome {
    let Ok(mask) = u16::from_str_radix(only_argument(call)?, 8) else {
        return Failure::usage("takes an octal number");
    };
    call.state
        .limits
        .insert("umask".into(), format!("{mask:o}"));
    Ok(())
}

pub(super) fn ulimit(call: &mut Call<'_>) -> Outcome {
    let [flag, value] = call.args else {
        return Failure::usage("takes a flag and a limit");
    };
    let value = match (flag.as_str(), value.parse::<u64>()) {
        // lit counts the size of a file in bytes, and `sh` in blocks.
        ("-f", Ok(bytes)) => bytes.div_ceil(512).to_string(),
        ("-n" | "-s" | "-v", Ok(limit)) => limit.to_string(),
        ("-f" | "-n" | "-s" | "-v", _) if value == "unlimited" => value.clone(),
        _ => return Failure::usage("takes -f, -n, -s or -v, and then a number or `unlimited`"),
    };
    call.state.limits.insert(format!("ulimit {flag}"), value);
    Ok(())
}
