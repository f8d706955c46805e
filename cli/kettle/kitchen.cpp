#include "cli/kettle/launcher.hpp"
#include "cli/kettle/repository_flags.hpp"
#include "engine/job/job_run.hpp"
#include "engine/job/resume_file.hpp"
#include "steps/builtin.hpp"

namespace lather {
namespace {

class Kitchen final : public Launcher {
public:
    Kitchen()
        : Launcher({"Kitchen",
                    DocumentKind::Job,
                    {"job", "custom", "export"},
                    {"listjobs", "resume"},
                    "  -job=NAME           the job in -dir to run\n"
                    "  -listjobs           lists the jobs in -dir\n"
                    "  -resume             goes on with a run that failed or was killed"}) {}

private:
    int execute(const StoredDocument& stored, RunOptions options, const Cancellation& stop) override {
        if (!flags().value("export").empty()) {
            throw Error("Lather does not support -export");
        }
        const Job job(stored);
        ResumeFile progress(job, options,
                            flags().is_on("resume") ? ResumeFile::Start::Resume : ResumeFile::Start::Afresh,
                            RepositoryFlags(flags(), DocumentKind::Job).name());
        const Result result = run_job(job, builtin_steps(), std::move(options), stop, &progress);
        log_end();
        if (!result.succeeded) {
            stop.check();
            return failed;
        }
        progress.discard();
        return succeeded;
    }
};

} // namespace

int run_kitchen(const std::vector<std::string>& words, const Cancellation& stop) {
    return Kitchen().run(words, stop);
}

} // namespace lather
