//! `spvgen reflect`.

use super::driver::{Failure, Inputs};
use super::table::Table;
use spvgen::reflect::{Binding, EntryPoint, InterfaceVariable, Member, Reflection};
use std::io::{self, Write};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Print one line of JSON for each module, in place of tables
    #[arg(long)]
    json: bool,
}

#[derive(serde::Serialize)]
struct Line<'a> {
    file: String,
    #[serde(flatten)]
    found: &'a Reflection,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        self.inputs.run(|input, output| {
            let found = &input.module()?.reflect()?;
            if self.json {
                let line = serde_json::to_string(&Line { file: input.name(), found });
                return Ok(writeln!(output, "{}", line.map_err(io::Error::from)?)?);
            }
            writeln!(output, "{}", input.name())?;
            Ok(tables(found).iter().try_for_each(|table| table.write(output))?)
        })
    }
}

impl Table {
    fn add_members(&mut self, members: &[Member], depth: usize) {
        for member in members {
            let pointee = member.ty.pointee.map(|index| format!(" to reference {index}"));
            let order = if member.row_major { " row-major" } else { "" };
            self.rows.push(vec![
                member.offset.to_string(),
                member.size.to_string(),
                optional(member.array_stride),
                optional(member.matrix_stride),
                format!("{}{order}{}", member.ty, pointee.unwrap_or_default()),
                indented(&member.name, depth),
            ]);
            self.add_members(&member.members, depth + 1);
        }
    }

    fn add_variables(&mut self, direction: &str, variables: &[InterfaceVariable], depth: usize) {
        for variable in variables {
            let component = (variable.component != 0).then(|| format!(".{}", variable.component));
            self.rows.push(vec![
                direction.into(),
                optional(variable.location) + &component.unwrap_or_default(),
                optional(variable.builtin),
                variable.ty.to_string(),
                indented(&variable.name, depth),
            ]);
            self.add_variables(direction, &variable.members, depth + 1);
        }
    }
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn indented(name: &str, depth: usize) -> String {
    format!("{}{}", "  ".repeat(depth), name.escape_debug())
}

fn block_table(title: String, members: &[Member]) -> Table {
    let heading = ["offset", "size", "array stride", "matrix stride", "type", "name"];
    let mut table = Table::new(title, &heading);
    table.add_members(members, 0);
    table
}

fn with_users<'a>(
    title: String,
    uses: impl Iterator<Item = (&'a EntryPoint, &'a Vec<u32>)>,
) -> String {
    uses.fold(title, |title, (entry, members)| {
        title + &format!("\n  {:?} uses the members {members:?}", entry.name)
    })
}

fn entry_table(entry: &EntryPoint) -> Table {
    let mut title = format!("Entry point {:?}: {}", entry.name, entry.stage);
    if let Some([x, y, z]) = entry.workgroup_size {
        title += &format!(", workgroup {x} x {y} x {z}");
    }
    if !entry.bindings.is_empty() {
        let used = entry.bindings.iter().map(|used| format!(" {}:{}", used.set, used.binding));
        title += &format!(", uses{}", used.collect::<String>());
    }
    for mode in &entry.execution_modes {
        let operands =
            mode.operands.iter().map(|own| own.map_or(" ?".into(), |own| format!(" {own}")));
        title += &format!("\n  {}{}", mode.mode, operands.collect::<String>());
    }
    let mut table = Table::new(title, &["", "location", "built-in", "type", "name"]);
    table.add_variables("in", &entry.inputs, 0);
    table.add_variables("out", &entry.outputs, 0);
    table
}

fn binding_row(found: &Binding) -> Vec<String> {
    let access = match (found.read, found.written) {
        (true, true) => "read, written",
        (true, false) => "read",
        (false, true) => "written",
        _ if found.used => "queried",
        _ => "unused",
    };
    let qualifiers = [(found.non_writable, ", NonWritable"), (found.non_readable, ", NonReadable")];
    let qualifiers: String =
        qualifiers.iter().filter(|(has, _)| *has).map(|(_, text)| *text).collect();
    let block = found.block.as_ref().filter(|_| found.name.is_empty());
    vec![
        found.set.to_string(),
        found.binding.to_string(),
        found.descriptor_type.to_string(),
        if found.count == 0 { "runtime".into() } else { found.count.to_string() },
        format!("{access}{qualifiers}"),
        indented(block.map_or(&found.name, |block| &block.name), 0),
    ]
}

fn tables(found: &Reflection) -> Vec<Table> {
    let mut tables: Vec<Table> = found.entry_points.iter().map(entry_table).collect();
    let mut bindings =
        Table::new("Bindings", &["set", "binding", "type", "count", "access", "name"]);
    bindings.rows.extend(found.bindings.iter().map(binding_row));
    tables.extend((!found.bindings.is_empty()).then_some(bindings));
    tables.extend(found.bindings.iter().enumerate().filter_map(|(at, own)| {
        let Binding { set, binding, block: Some(block), .. } = own else { return None };
        let mut title = format!("Block {:?} at {set}:{binding}: {} bytes", block.name, block.size);
        title.extend(own.user_type.iter().map(|name| format!(", a {name:?}")));
        let counter = own.counter.map(|at| &found.bindings[at]);
        title.extend(counter.map(|own| format!(", with a counter at {}:{}", own.set, own.binding)));
        let uses = found.entry_points.iter().filter_map(|entry| {
            Some((
                entry,
                &entry.bindings[entry.bindings.binary_search_by_key(&at, |own| own.index).ok()?]
                    .members,
            ))
        });
        Some(block_table(with_users(title, uses), &block.members))
    }));
    tables.extend(found.push_constants.iter().enumerate().map(|(at, own)| {
        let (name, size, offset) = (&own.name, own.size, own.offset);
        let title = format!("Push constants {name:?}: {size} bytes from offset {offset}");
        let users = found.entry_points.iter().filter(|entry| entry.push_constants == Some(at));
        block_table(
            with_users(title, users.map(|entry| (entry, &entry.push_constant_members))),
            &own.block.members,
        )
    }));
    tables.extend(found.buffer_references.iter().enumerate().map(|(index, block)| {
        let title = format!("Reference {index}, {:?}: {} bytes", block.name, block.size);
        block_table(title, &block.members)
    }));
    let mut constants = Table::new("Specialisation constants", &["id", "type", "default", "name"]);
    constants.rows.extend(found.spec_constants.iter().map(|found| {
        let name = indented(&found.name, 0);
        vec![found.id.to_string(), found.ty.to_string(), found.default.to_string(), name]
    }));
    tables.extend((!found.spec_constants.is_empty()).then_some(constants));
    tables
}
