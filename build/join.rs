//! Joins JavaScript modules.

/// Modules as one classic script, which unlike a module also runs from a file on disk. They share one
/// scope, so no two may declare the same name. Every line keeps its end, so a comment ends where it did;
/// none is empty, as that would end the script inside Markdown.
pub fn joined(modules: &[&str], call: &str) -> String {
    let mut script = String::from("(() => {\n\"use strict\";\n");
    let mut rest_of_import = false;
    let mut rest_of_comment = false;
    for line in modules
        .iter()
        .flat_map(|module| module.lines())
        .map(str::trim)
    {
        let is_import = rest_of_import || line.starts_with("import ");
        let is_comment = rest_of_comment
            || line.starts_with("/*") && line.find("*/").is_none_or(|end| end + 2 == line.len());
        rest_of_import = is_import && !line.contains(';');
        rest_of_comment = is_comment && !line.contains("*/");
        if !(is_import || is_comment || line.is_empty() || line.starts_with("//")) {
            script.extend([line.strip_prefix("export ").unwrap_or(line), "\n"]);
        }
    }
    format!("{script}{call};\n}})();")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_comment_takes_no_code_with_it() {
        let module = "import {\n  a,\n} from \"./a.js\"; // why\n\n/**\n * Doc.\n */\nexport const b = a // why\n  * 2;\n/** @type {B} */ (b).go();";
        let script = super::joined(&[module], "run()");
        assert_eq!(
            script,
            "(() => {\n\"use strict\";\nconst b = a // why\n* 2;\n/** @type {B} */ (b).go();\nrun();\n})();"
        );
    }
}
