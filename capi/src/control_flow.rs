//! Building control flow

use crate::argument::Argument;
use crate::boundary::{Out, attempt, give, required};
use crate::builder::{BuilderObject, at};
use crate::handle::Handle;
use crate::module::fresh_serial;
use crate::pointers::Array;
use crate::status::Status;
use spvgen::build::{If, Loop, Switch};
use spvgen::spv::LoopControl;
use spvgen::{Builder, Error, ErrorKind, Inst, Result};

/// An `if`, loop or `switch` that a builder has begun and not ended.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Construct {
    serial: u64,
}

enum Open {
    If(If),
    /// With the counter, if it runs over a range.
    Loop(Loop, Option<Inst>),
    Switch(Switch),
}

/// Outermost first.
#[derive(Default)]
pub struct OpenConstructs(Vec<(u64, Open)>);

fn misused(cause: &str) -> Error {
    Error::new(ErrorKind::Handle, format!("the construct {cause}"))
}

impl OpenConstructs {
    fn begin(&mut self, open: Open) -> Construct {
        let serial = fresh_serial();
        self.0.push((serial, open));
        Construct { serial }
    }

    fn get(&self, construct: Construct) -> Result<&Open> {
        let found = self.0.iter().rfind(|(serial, _)| *serial == construct.serial);
        found.map(|(_, open)| open).ok_or_else(|| misused("has ended, or another builder began it"))
    }

    fn as_loop(&self, construct: Construct) -> Result<Loop> {
        match self.get(construct)? {
            Open::Loop(open, _) => Ok(*open),
            _ => Err(misused("is not a loop")),
        }
    }

    fn as_switch(&self, construct: Construct) -> Result<&Switch> {
        match self.get(construct)? {
            Open::Switch(open) => Ok(open),
            _ => Err(misused("is not a switch")),
        }
    }

    /// For what starts another part of a construct, or ends it.
    fn innermost(&self, construct: Construct) -> Result<&Self> {
        self.get(construct)?;
        match self.0.last().is_some_and(|(serial, _)| *serial == construct.serial) {
            true => Ok(self),
            false => Err(Error::new(ErrorKind::Edit, "a construct inside this one has not ended")),
        }
    }
}

fn begin(
    builder: Option<&mut BuilderObject>,
    work: impl FnOnce(&Builder) -> Result<Open>,
) -> Result<Construct> {
    at(builder)?.run_open(|b, open| Ok(open.begin(work(b)?)))
}

fn within(
    builder: Option<&mut BuilderObject>,
    work: impl FnOnce(&Builder, &mut OpenConstructs) -> Result<()>,
) -> Status {
    attempt(|| at(builder)?.run_open(work))
}

/// Begins what runs if `condition` holds. A construct can begin in the middle of a block.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_begin_if(
    builder: Option<&mut BuilderObject>,
    condition: Argument,
    out: Out<Construct>,
) -> Status {
    give(out, || begin(builder, |b| b.begin_if(condition.arg()?).map(Open::If)))
}

/// Begins what runs if the condition does not hold.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_begin_else(
    builder: Option<&mut BuilderObject>,
    construct: Construct,
) -> Status {
    within(builder, |b, open| match open.innermost(construct)?.get(construct)? {
        Open::If(open) => b.begin_else(*open),
        _ => Err(misused("is not an if")),
    })
}

/// Begins the body of a loop, which runs until it breaks.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_begin_loop(
    builder: Option<&mut BuilderObject>,
    out: Out<Construct>,
) -> Status {
    give(out, || begin(builder, |b| Ok(Open::Loop(b.begin_loop()?, None))))
}

/// Begins the body of a loop whose `counter` goes from `start` up to, but without, `end`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_begin_for_range(
    builder: Option<&mut BuilderObject>,
    start: Argument,
    end: Argument,
    counter: Out<Handle>,
    out: Out<Construct>,
) -> Status {
    give(out, || {
        let counter = required(counter, "the pointer for the counter")?;
        begin(builder, |b| {
            let (open, value) = b.begin_for_range(start.arg()?, end.arg()?)?;
            counter.write(value.into());
            Ok(Open::Loop(open, Some(value)))
        })
    })
}

/// Gives a loop hints, such as `Unroll`, with any parameters that they take.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_set_loop_control(
    builder: Option<&mut BuilderObject>,
    r#loop: Construct,
    control: u32,
    parameters: Array<Argument>,
) -> Status {
    within(builder, |b, open| {
        b.set_loop_control(open.as_loop(r#loop)?, LoopControl(control), &parameters.args()?[..])
    })
}

/// Ends a loop's body, and begins what runs after each round, even one that was cut short.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_begin_continuing(
    builder: Option<&mut BuilderObject>,
    r#loop: Construct,
) -> Status {
    within(builder, |b, open| b.begin_continuing(open.innermost(r#loop)?.as_loop(r#loop)?))
}

/// Begins a `switch`. A case must begin before anything else is built.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_begin_switch(
    builder: Option<&mut BuilderObject>,
    selector: Handle,
    out: Out<Construct>,
) -> Status {
    give(out, || begin(builder, |b| b.begin_switch(selector.inst()?).map(Open::Switch)))
}

/// Ends any case before, and begins one for these numbers. Cases do not fall through.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_begin_case(
    builder: Option<&mut BuilderObject>,
    construct: Construct,
    values: Array<Argument>,
) -> Status {
    within(builder, |b, open| {
        b.begin_case(open.innermost(construct)?.as_switch(construct)?, &values.args()?[..])
    })
}

/// Ends any case before, and begins what runs if no case does.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_begin_default_case(
    builder: Option<&mut BuilderObject>,
    construct: Construct,
) -> Status {
    within(builder, |b, open| {
        b.begin_default_case(open.innermost(construct)?.as_switch(construct)?)
    })
}

/// Ends the innermost construct, and goes on after it.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_end(builder: Option<&mut BuilderObject>, construct: Construct) -> Status {
    within(builder, |b, open| {
        open.innermost(construct)?;
        open.0.pop().map_or(Ok(()), |(_, open)| match open {
            Open::If(open) => b.end_if(open),
            Open::Loop(open, None) => b.end_loop(open),
            Open::Loop(open, Some(counter)) => b.end_for_range(open, counter),
            Open::Switch(open) => b.end_switch(open),
        })
    })
}

/// Ends a loop from `spvgen_begin_loop`, which goes round again only if `condition` holds.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_end_loop_while(
    builder: Option<&mut BuilderObject>,
    r#loop: Construct,
    condition: Argument,
) -> Status {
    within(builder, |b, open| match open.innermost(r#loop)?.get(r#loop)? {
        &Open::Loop(own, None) => {
            b.end_loop_while(own, condition.arg()?).map(|()| _ = open.0.pop())
        }
        _ => Err(misused("is not a plain loop")),
    })
}

/// Leaves a loop or switch, from any depth.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_break(
    builder: Option<&mut BuilderObject>,
    construct: Construct,
) -> Status {
    within(builder, |b, open| match open.get(construct)? {
        Open::Loop(open, _) => b.break_loop(*open),
        Open::Switch(open) => b.break_switch(open),
        Open::If(_) => Err(misused("is not a loop or switch")),
    })
}

/// Leaves a loop if `condition` holds.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_break_if(
    builder: Option<&mut BuilderObject>,
    r#loop: Construct,
    condition: Argument,
) -> Status {
    within(builder, |b, open| b.break_if(open.as_loop(r#loop)?, condition.arg()?))
}

/// Leaves a loop unless `condition` holds.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_break_unless(
    builder: Option<&mut BuilderObject>,
    r#loop: Construct,
    condition: Argument,
) -> Status {
    within(builder, |b, open| b.break_unless(open.as_loop(r#loop)?, condition.arg()?))
}

/// Skips the rest of a loop's body.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_continue(
    builder: Option<&mut BuilderObject>,
    r#loop: Construct,
) -> Status {
    within(builder, |b, open| b.continue_loop(open.as_loop(r#loop)?))
}

/// Skips the rest of a loop's body if `condition` holds.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_continue_if(
    builder: Option<&mut BuilderObject>,
    r#loop: Construct,
    condition: Argument,
) -> Status {
    within(builder, |b, open| b.continue_if(open.as_loop(r#loop)?, condition.arg()?))
}

/// A block that can be branched to now, and begun later with `spvgen_label`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_declare_block(
    builder: Option<&mut BuilderObject>,
    out: Out<Handle>,
) -> Status {
    give(out, || at(builder)?.run(|b| b.declare_block()))
}

/// Goes on at the end of `block`. If that has no place yet, it is put after the present one.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_label(builder: Option<&mut BuilderObject>, block: Handle) -> Status {
    attempt(|| {
        let builder = at(builder)?;
        let block = block.block(builder.module())?;
        builder.run(|b| b.label(block))
    })
}

/// Has the function structured when it is finished, so that its branches can go anywhere.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_structurize_on_finish(builder: Option<&mut BuilderObject>) -> Status {
    attempt(|| at(builder)?.run(|b| b.structurize_on_finish()))
}

/// A phi in the builder's block, which `spvgen_add_incoming` fills later.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_deferred_phi(
    builder: Option<&mut BuilderObject>,
    r#type: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let builder = at(builder)?;
        let ty = r#type.ty(builder.module())?;
        builder.run(|b| b.deferred_phi(ty))
    })
}

/// Gives a phi its value for when control comes from `block`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_add_incoming(
    builder: Option<&mut BuilderObject>,
    phi: Handle,
    value: Argument,
    block: Handle,
) -> Status {
    attempt(|| {
        let builder = at(builder)?;
        let block = block.block(builder.module())?;
        builder.run(|b| b.add_incoming(phi.inst()?, value.arg()?, block))
    })
}

/// A value that can be used now, and given later with `spvgen_define_value`.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_declare_value(
    builder: Option<&mut BuilderObject>,
    r#type: Handle,
    out: Out<Handle>,
) -> Status {
    give(out, || {
        let builder = at(builder)?;
        let ty = r#type.ty(builder.module())?;
        builder.run(|b| b.declare_value(ty))
    })
}

/// Makes every use of a declared value a use of `value`. The declared handle goes stale.
#[unsafe(no_mangle)]
pub extern "C" fn spvgen_define_value(
    builder: Option<&mut BuilderObject>,
    declared: Handle,
    value: Argument,
) -> Status {
    attempt(|| at(builder)?.run(|b| b.define_value(declared.inst()?, value.arg()?)))
}
