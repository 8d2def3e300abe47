//! Agreement with SPIRV-Reflect's expected files, and invariants over the whole corpus.

use crate::yaml::{Document, Record};
use spvgen::Module;
use spvgen::reflect::{
    BaseType, Binding, DataType, DescriptorType, InterfaceVariable, Member, Reflection,
};
use std::fmt::Debug;
use testkit::{self, corpus};

struct Comparison<'a> {
    document: &'a Document,
    found: &'a Reflection,
    faults: Vec<String>,
}

impl Comparison<'_> {
    fn same<T: PartialEq + Debug>(&mut self, name: &str, what: &str, ours: T, theirs: T) {
        if ours != theirs {
            self.faults.push(format!("{name}: {what} is {ours:?}, expected {theirs:?}"));
        }
    }

    fn data_type(&mut self, name: &str, ty: &DataType, record: &Record) {
        let array = record.numbers("array");
        let lengths: Vec<u64> = ty.dimensions.iter().map(|each| each.length).collect();
        if ty.dimensions.iter().any(|each| each.specialized && each.spec_id.is_none()) {
            // For an expression it gives the opcode. These were all written to come to one.
            self.same(name, "lengths", &lengths[..], &[1]);
        } else if lengths.first() != Some(&0) {
            self.same(name, "lengths", &lengths[..], &array[1..=array[0] as usize]);
        }
        if matches!(ty.base, BaseType::Int | BaseType::Uint | BaseType::Float) {
            let scalar = vec![ty.width.into(), (ty.base == BaseType::Int).into()];
            self.same(name, "scalar", scalar, record.numbers("scalar"));
            self.same(name, "components", ty.components.into(), record.number("vector").max(1));
            self.same(name, "columns", ty.columns.into(), record.number("matrix").max(1));
        }
    }

    fn members(&mut self, owner: &str, members: &[Member], record: &Record) {
        let records = self.document.items(record, "members");
        // In place of a pointer that closes a cycle it has a note.
        if records.len() as u64 != record.number("member_count") {
            return;
        }
        self.same(owner, "member count", members.len(), records.len());
        for (member, record) in members.iter().zip(records) {
            let name = &format!("{owner}.{}", member.name);
            self.same(name, "name", member.name.as_str(), record.text("name"));
            self.same(name, "offset", member.offset.into(), record.number("offset"));
            // It does not see an array of pointers that are declared forward.
            if member.ty.base == BaseType::Pointer && record.number("size") == 0 {
                self.same(name, "dimensions", member.ty.dimensions.len(), 1);
                continue;
            }
            self.data_type(name, &member.ty, record);
            let stride = member.matrix_stride.unwrap_or(0).into();
            self.same(name, "matrix stride", stride, record.numbers("matrix")[2]);
            if member.size != 0 {
                let stride = member.ty.dimensions.last().and_then(|each| each.stride);
                let expected = record.numbers("array").pop().unwrap();
                self.same(name, "array stride", stride.unwrap_or(0).into(), expected);
            }
            // It pads a struct, but never into the next member. A runtime array of structs counts
            // as one of them.
            if member.ty.base == BaseType::Struct
                && (member.ty.dimensions.is_empty() || member.size == 0)
            {
                self.same(name, "fit", member.size <= record.number("size"), true);
            } else {
                self.same(name, "size", member.size, record.number("size"));
            }
            match member.ty.pointee.map(|index| &self.found.buffer_references[index]) {
                Some(block) if record.number("member_count") > 0 => {
                    self.members(name, &block.members, record)
                }
                Some(_) => {}
                None => self.members(name, &member.members, record),
            }
        }
    }

    fn binding(&mut self, found: &Binding, record: &Record) {
        let name = &found.name;
        self.same(name, "name", name.as_str(), record.text("name"));
        let place = (record.number("set"), record.number("binding"));
        self.same(name, "place", (found.set.into(), found.binding.into()), place);
        let kind = match found.descriptor_type {
            DescriptorType::AccelerationStructureNv => DescriptorType::AccelerationStructure,
            DescriptorType::SampleWeightImage | DescriptorType::BlockMatchImage => {
                DescriptorType::SampledImage
            }
            other => other,
        };
        let kind = kind.vulkan_value().map(u64::from);
        self.same(name, "descriptor type", kind, Some(record.number("descriptor_type")));
        self.same(name, "use", found.used, record.number("accessed") == 1);
        if found.count != 0 {
            self.same(name, "count", found.count, record.numbers("array")[1..].iter().product());
        }
        let index = found.input_attachment_index.unwrap_or(0).into();
        self.same(name, "attachment", index, record.number("input_attachment_index"));
        if let Some(image) = &found.image {
            let mut expected = record.numbers("image");
            expected.remove(4);
            let (depth, arrayed) = (image.depth.map_or(2, u32::from), image.arrayed.into());
            let ours = [image.dim.0, depth, arrayed, image.multisampled.into(), image.format.0];
            self.same(name, "image", &ours.map(u64::from)[..], &expected);
        }
        if let Some(block) = &found.block {
            self.members(name, &block.members, self.document.get(record.text("block")));
        }
    }

    fn variable(&mut self, found: &InterfaceVariable, record: &Record, is_member: bool) {
        let name = &found.name;
        // It leaves the members of most arrays of structs blank.
        if is_member && record.number("scalar") == 0 && record.number("member_count") == 0 {
            return;
        }
        self.data_type(name, &found.ty, record);
        self.same(
            name,
            "semantic",
            found.semantic.as_deref().unwrap_or(""),
            record.text("semantic"),
        );
        // It gives a member only its own location, and zero for none.
        if !is_member || record.number("location") != 0 {
            let location = found.location.unwrap_or(u32::MAX).into();
            self.same(name, "location", location, record.number("location"));
        }
        if found.members.is_empty() {
            let is_builtin = record.numbers("decoration_flags")[1] / 10 % 2 == 1;
            let builtin = is_builtin.then(|| record.number("built_in"));
            self.same(name, "built-in", found.builtin.map(|each| each.0.into()), builtin);
        }
        let records = self.document.items(record, "members");
        self.same(name, "member count", found.members.len(), records.len());
        for (member, record) in found.members.iter().zip(records) {
            self.variable(member, record, true);
        }
    }

    fn module(&mut self, module: &Module) {
        let (document, found) = (self.document, self.found);
        let top = document.get("module");
        let find = |records: &[&'_ Record], variable| {
            let id = module.view::<spvgen::Inst>(variable).id().map(u64::from);
            records.iter().position(|record| Some(record.number("spirv_id")) == id).unwrap()
        };
        let records = document.items(top, "descriptor_bindings");
        self.same("module", "binding count", found.bindings.len(), records.len());
        for binding in &found.bindings {
            self.binding(binding, records[find(&records, binding.variable)]);
        }
        let entry = &found.entry_points[0];
        self.same("module", "entry point", entry.name.as_str(), top.text("entry_point_name"));
        self.same("module", "stage", entry.stage.0.into(), top.number("spirv_execution_model"));
        for (key, all) in [("input_variables", &entry.inputs), ("output_variables", &entry.outputs)]
        {
            let records = document.items(top, key);
            self.same("module", key, all.len(), records.len());
            for variable in all {
                let record = records[find(&records, variable.variable)];
                self.same(key, "name", variable.name.as_str(), record.text("name"));
                self.variable(variable, record, false);
            }
        }
        let records = document.items(top, "push_constants");
        self.same("module", "push constants", found.push_constants.len(), records.len());
        for (pushed, record) in found.push_constants.iter().zip(records) {
            self.same(&pushed.name, "offset", pushed.offset.into(), record.number("offset"));
            self.members(&pushed.name, &pushed.block.members, record);
        }
        let mut ids: Vec<u32> =
            top.list("constant_id").iter().map(|id| id.parse().unwrap()).collect();
        ids.sort();
        self.same("module", "spec ids", found.spec_constants.iter().map(|c| c.id).collect(), ids);
    }
}

#[test]
#[ignore = "needs the corpus"]
fn agrees_with_spirv_reflect() {
    let entries = corpus::all().filter(|entry| entry.name.starts_with("spirv-reflect/"));
    testkit::for_each(entries, |entry| {
        let text = std::fs::read_to_string(entry.path.with_extension("spv.yaml"))?;
        let module = Module::from_words(&entry.words)?;
        let (document, found) = (&Document::parse(&text), &module.reflect()?);
        let mut comparison = Comparison { document, found, faults: Vec::new() };
        comparison.module(&module);
        match comparison.faults.is_empty() {
            true => Ok(()),
            false => Err(comparison.faults.join("\n").into()),
        }
    });
}

#[test]
#[ignore = "needs the corpus"]
fn every_valid_module_is_reflected() {
    testkit::for_each(corpus::valid(), |entry| {
        let found = Module::from_words(&entry.words)?.reflect()?;
        for stage in &found.entry_points {
            let is_compute = stage.stage == spvgen::spv::ExecutionModel::GLCompute;
            assert!(
                !is_compute || stage.workgroup_size.is_some() || entry.env().starts_with("spv")
            );
            assert!(stage.bindings.iter().all(|used| found.bindings[used.index].used));
        }
        let dimensions = found.bindings.iter().flat_map(|binding| &binding.dimensions);
        assert!(dimensions.filter(|each| each.specialized).all(|each| each.length > 0));
        Ok(())
    });
}
