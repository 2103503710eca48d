/* The schedulers that share a machine's GPUs out among jobs. */
#include "clinfo/schedulers.h"

#include <string.h>

static const struct scheduler schedulers[] = {
    {"Slurm", "SLURM_JOB_ID SLURM_JOBID", "*/slurm*/job_[0-9]*", "--gres=gpu:1"},
    {"PBS", "PBS_JOBID", "*/pbs_jobs.service/jobid/*", "-l select=1:ngpus=1"},
    {"LSF", "LSB_JOBID", "*/lsf/*/job.[0-9]*", "-gpu num=1"},
    {"Grid Engine", "SGE_JOB_SPOOL_DIR SGE_TASK_ID", NULL, "-l gpu=1"},
    {"HTCondor", "_CONDOR_SLOT _CONDOR_JOB_AD", "*/htcondor/*slot*", "request_gpus = 1"},
    {"Flux", "FLUX_JOB_ID", NULL, "--gpus-per-task=1"},
    {"OAR", "OAR_JOB_ID", NULL, "-l gpu=1"},
    {"Nomad", "NOMAD_ALLOC_ID", NULL, "a device block"},
    {"Kubernetes", "KUBERNETES_SERVICE_HOST", "*kubepods*",
     "a device plugin's limit in the pod's resources"},
};

static bool is_named_in(const char *entry, const char *names)
{
    char name[32] = "";
    size_t length = strcspn(entry, "=");
    memcpy(name, entry, length < sizeof name ? length : 0);
    return *name && has_word(names, name);
}

const char *scheduler_of(const string_list *environment, const char *control_groups)
{
    for (size_t i = 0; i < COUNT_OF(schedulers); i++) {
        const struct scheduler *scheduler = &schedulers[i];
        if (scheduler->control_group && control_groups &&
            matches_pattern(scheduler->control_group, control_groups))
            return scheduler->name;
        EACH(entry, *environment)
            if (is_named_in(*entry, scheduler->variables))
                return scheduler->name;
    }
    return NULL;
}

const struct scheduler *scheduler_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(schedulers); i++)
        if (equal_texts(schedulers[i].name, name))
            return &schedulers[i];
    return NULL;
}

bool chooses_gpus_of(const char *variable, enum gpu_vendor vendor)
{
    return has_word(vendor == GPU_NVIDIA ? "CUDA_VISIBLE_DEVICES"
                    : vendor == GPU_AMD
                        ? "ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES GPU_DEVICE_ORDINAL"
                    : vendor == GPU_INTEL ? "ZE_AFFINITY_MASK"
                                          : "",
                    variable);
}

bool chooses_gpus(const char *variable)
{
    /* That decides which GPU a number of CUDA_VISIBLE_DEVICES stands for. */
    return strcmp(variable, "CUDA_DEVICE_ORDER") == 0 || chooses_gpus_of(variable, GPU_NVIDIA) ||
           chooses_gpus_of(variable, GPU_AMD) || chooses_gpus_of(variable, GPU_INTEL);
}

string_list with_gpus_of(struct arena *arena, const string_list *environment,
                         const string_list *job)
{
    string_list kept = {0};
    EACH(entry, *environment)
        if (!chooses_gpus(arena_copy_n(arena, *entry, strcspn(*entry, "="))))
            LIST_ADD(arena, kept, *entry);
    EACH(entry, *job)
        if (chooses_gpus(arena_copy_n(arena, *entry, strcspn(*entry, "="))))
            LIST_ADD(arena, kept, arena_copy(arena, *entry));
    return kept;
}

bool names_no_gpu(const char *value)
{
    return !value || !*value || has_word("-1 none void NoDevFiles", value);
}
