// Pipelines of the optimiser's passes and your own.

#pragma once

#include "module.hpp"

namespace spvgen {

/// What a run of a pipeline came to.
struct Run {
    bool changed = false;
    /// What "--print-all" and "--time-report" print.
    std::string log;
};

/// A sequence of passes, for any number of modules. `run` reports a wrong flag or anchor.
///
/// A pass of your own takes a `Module &`, and returns nothing or a `Result<>`. It also fails if it
/// leaves the module with an error, or moves it away or assigns to it. What it throws comes out of `run`.
class Pipeline {
public:
    /// Appends the passes that these flags of `spvgen opt` ask for.
    Pipeline &then(Strings flags) {
        steps_.push_back({std::move(flags), SPVGEN_PASS_LAST, {}, {}, {}});
        return *this;
    }

    template <class Pass> Pipeline &then(std::string name, Pass pass) {
        return add(SPVGEN_PASS_LAST, {}, std::move(name), std::move(pass));
    }

    /// Puts a pass before the first one that is named `anchor`.
    template <class Pass> Pipeline &insert_before(std::string anchor, std::string name, Pass pass) {
        return add(SPVGEN_PASS_BEFORE, std::move(anchor), std::move(name), std::move(pass));
    }

    template <class Pass> Pipeline &insert_after(std::string anchor, std::string name, Pass pass) {
        return add(SPVGEN_PASS_AFTER, std::move(anchor), std::move(name), std::move(pass));
    }

    /// Runs the passes, and checks the result unless a flag says "--skip-validation".
    Result<Run> run(Module &target) const {
        if (const Result<> status = target.status(); !status) return status.error();
        auto pipeline = detail::create<spvgen_pipeline>(spvgen_pipeline_new);
        if (!pipeline) return pipeline.error();
        std::vector<Running> running;
        running.reserve(steps_.size());
        std::exception_ptr thrown;
        for (const Step &step : steps_) {
            running.push_back({step, target, target.context_, thrown});
            if (const spvgen_status status = running.back().add_to(pipeline->get()))
                return Error::last(status);
        }
        bool changed = false;
        auto log =
            detail::create<spvgen_string>(spvgen_pipeline_run, pipeline->get(), target.raw(), &changed);
        if (thrown) std::rethrow_exception(thrown);
        if (!log) return log.error();
        return Run{changed, (*log)->data};
    }

private:
    /// Flags, or else a pass.
    struct Step {
        Strings flags;
        spvgen_pass_place place;
        std::string anchor, name;
        std::function<Result<>(Module &)> pass;
    };

    struct Running {
        const Step &step;
        Module &target;
        /// Keeps the C library's module alive, whatever a pass does to `target`.
        std::shared_ptr<detail::Context> context;
        std::exception_ptr &thrown;

        spvgen_status add_to(spvgen_pipeline *pipeline) {
            if (!step.pass)
                return spvgen_pipeline_add_flags(pipeline,
                                                 detail::array<spvgen_texts>(detail::raw_each(step.flags)));
            return spvgen_pipeline_add_pass(pipeline, step.place, step.anchor.c_str(), step.name.c_str(),
                                            enter, this);
        }

        spvgen_status run() const {
            Result<> result = step.pass(target);
            if (result && target.context_ != context)
                result = Error("it moved its module away or assigned to it", SPVGEN_ERROR_EDIT);
            if (result) result = target.status();
            if (result) return SPVGEN_OK;
            const spvgen_status other = spvgen_fail(result.error().what());
            return result.error().status() == SPVGEN_OK ? other : result.error().status();
        }

        /// An exception must not unwind through the library, so it waits until the run has ended.
        static spvgen_status enter(spvgen_module *, void *user_data) noexcept {
            const Running &self = *static_cast<Running *>(user_data);
#if SPVGEN_HAS_EXCEPTIONS
            try {
                return self.run();
            } catch (...) {
                self.thrown = std::current_exception();
                return SPVGEN_ERROR_OTHER;
            }
#else
            return self.run();
#endif
        }
    };

    template <class Pass>
    Pipeline &add(spvgen_pass_place place, std::string anchor, std::string name, Pass pass) {
        auto checked = [pass = std::move(pass)](Module &target) mutable -> Result<> {
            if constexpr (std::is_void_v<std::invoke_result_t<Pass &, Module &>>)
                return pass(target), Result<>();
            else return pass(target);
        };
        steps_.push_back({{}, place, std::move(anchor), std::move(name), std::move(checked)});
        return *this;
    }

    std::vector<Step> steps_;
};

} // namespace spvgen
