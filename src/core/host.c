/* The one file that uses POSIX. */
#include "core/host.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <io.h>
#include <windows.h>
#else
#include <sys/mman.h>
#endif

bool rt_file_size(const char *path, uint64_t *size, rt_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return RT_FAIL(error, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return RT_FAIL(error, "%s: not a file", path);
    *size = (uint64_t)status.st_size;
    return true;
}

typedef struct view {
    void *bytes; /* NULL if it could not be made */
    size_t size;
} view;

#ifdef _WIN32
static void open_view(view *mapped, int file)
{
    HANDLE mapping =
        CreateFileMappingA((HANDLE)_get_osfhandle(file), NULL, PAGE_READONLY, 0, 0, NULL);
    mapped->bytes = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, mapped->size);
    CloseHandle(mapping);
}

static void close_view(void *mapped)
{
    UnmapViewOfFile(((view *)mapped)->bytes);
}
#else
static void open_view(view *mapped, int file)
{
    void *bytes = mmap(NULL, mapped->size, PROT_READ, MAP_PRIVATE, file, 0);
    mapped->bytes = bytes == MAP_FAILED ? NULL : bytes; /* NOLINT(performance-no-int-to-ptr) */
}

static void close_view(void *resource)
{
    const view *mapped = resource;
    if (mapped->bytes)
        munmap(mapped->bytes, mapped->size);
}
#endif

bool rt_map_file(rt_heap *heap, const char *path, const uint8_t **bytes, size_t *size,
                 rt_error *error)
{
    uint64_t length = 0;
    if (!rt_file_size(path, &length, error))
        return false;
    if (!length)
        return RT_FAIL(error, "%s: the file is empty", path);
    view *mapped = rt_alloc_resource(heap, sizeof *mapped, close_view);
    int file = open(path, O_RDONLY);
    if (file < 0)
        return RT_FAIL(error, "%s: %s", path, strerror(errno));
    *size = mapped->size = (size_t)length;
    open_view(mapped, file);
    close(file);
    *bytes = mapped->bytes;
    return *bytes || RT_FAIL(error, "%s: could not be mapped into memory", path);
}

#ifdef _WIN32
bool rt_real_path(const char *path, char real[FILENAME_MAX])
{
    return access(path, F_OK) == 0 && _fullpath(real, path, FILENAME_MAX);
}

/* Windows has no inode numbers. */
bool rt_same_file(const char *a, const char *b)
{
    char first[FILENAME_MAX];
    char second[FILENAME_MAX];
    return rt_real_path(a, first) && rt_real_path(b, second) && _stricmp(first, second) == 0;
}

bool rt_is_stream(const char *path)
{
    static const char devices[] = "\\\\.\\";
    char real[FILENAME_MAX];
    return _fullpath(real, path, sizeof real) && strncmp(real, devices, strlen(devices)) == 0;
}

static FILE *create_file(const char *path, const char *target)
{
    (void)target;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_BINARY, S_IREAD | S_IWRITE);
    return file < 0 ? NULL : fdopen(file, "wb");
}

bool rt_replace_file(const char *path, const char *target)
{
    errno = EACCES;
    return MoveFileExA(path, target, MOVEFILE_REPLACE_EXISTING);
}

void rt_catch_interrupts(void (*handler)(int number))
{
    signal(SIGINT, handler);
}

void rt_prepare_terminal(void)
{
    SetConsoleOutputCP(CP_UTF8);
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++) {
        HANDLE console = (HANDLE)_get_osfhandle(file);
        DWORD mode = 0;
        if (GetConsoleMode(console, &mode))
            SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        else
            _setmode(file, O_BINARY);
    }
}
#else
bool rt_real_path(const char *path, char real[FILENAME_MAX])
{
    char *found = realpath(path, NULL);
    bool fits = found && snprintf(real, FILENAME_MAX, "%s", found) < FILENAME_MAX;
    free(found);
    return fits;
}

static bool is_same(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool rt_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && is_same(&first, &second);
}

bool rt_is_stream(const char *path)
{
    struct stat status;
    struct stat standard;
    if (stat(path, &status) != 0)
        return false;
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++)
        if (fstat(file, &standard) == 0 && is_same(&status, &standard))
            return true;
    return !S_ISREG(status.st_mode);
}

static FILE *create_file(const char *path, const char *target)
{
    struct stat status;
    FILE *stream = fopen(path, "wbx");
    if (stream && stat(target, &status) == 0)
        fchmod(fileno(stream), status.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO));
    return stream;
}

bool rt_replace_file(const char *path, const char *target)
{
    return rename(path, target) == 0;
}

/* A job that a shell has put in the background ignores Ctrl-C, and goes on doing so. */
void rt_catch_interrupts(void (*handler)(int number))
{
    struct sigaction action;
    if (sigaction(SIGINT, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaction(SIGINT, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void rt_prepare_terminal(void)
{
}
#endif

FILE *rt_create_file(const char *path, const char *target)
{
    return access(target, W_OK) == 0 || errno == ENOENT ? create_file(path, target) : NULL;
}

bool rt_is_among_files(const char *path, const char *const *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (rt_same_file(others[i], path))
            return true;
    return false;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *const *rt_list_files(rt_heap *heap, const char *path)
{
    RT_ARRAY(const char *) paths = {0};
    DIR *folder = opendir(path);
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));)
        *RT_PUSH(heap, paths) = rt_format(heap, "%s/%s", path, entry->d_name);
    if (folder)
        closedir(folder);
    else
        *RT_PUSH(heap, paths) = path;
    RT_SORT(paths, compare_paths);
    *RT_PUSH(heap, paths) = NULL;
    return paths.items;
}

#ifdef _WIN32
#define mkdir(path, mode) mkdir(path)
static const char path_separator[] = ";";
static const char command_suffix[] = ".exe";
#else
static const char path_separator[] = ":";
static const char command_suffix[] = "";
#endif

void rt_make_folders(rt_heap *heap, const char *path)
{
    for (const char *end = path; *end; end += *end != 0) {
        end += strcspn(end, "/");
        mkdir(rt_format(heap, "%.*s", (int)(end - path), path), 0777);
    }
}

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

const char *rt_home_folder(void)
{
    return setting("HOME");
}

const char *rt_data_folder(rt_heap *heap)
{
    const char *folder = setting("XDG_DATA_HOME") ? setting("XDG_DATA_HOME") : setting("APPDATA");
    return folder || !rt_home_folder() ? folder
                                       : rt_format(heap, "%s/.local/share", rt_home_folder());
}

const char *rt_folder_of_command(rt_heap *heap, const char *command)
{
    for (const char *rest = setting("PATH"); rest && *rest; rest += *rest != 0) {
        int length = (int)strcspn(rest, path_separator);
        if (access(rt_format(heap, "%.*s/%s%s", length, rest, command, command_suffix), F_OK) == 0)
            return rt_format(heap, "%.*s", length, rest);
        rest += length;
    }
    return NULL;
}

typedef struct queue {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t index);
    void *context;
} queue;

static void *serve(void *shared)
{
    queue *jobs = shared;
    for (size_t index = 0; (index = jobs->next++) < jobs->count;)
        jobs->work(jobs->context, index);
    return NULL;
}

static size_t core_count(void)
{
#ifdef _WIN32
    return (size_t)pthread_num_processors_np();
#else
    return (size_t)RT_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
#endif
}

void rt_run_in_parallel(size_t count, void (*work)(void *context, size_t index), void *context)
{
    enum { MOST_THREADS = 64 };
    pthread_t threads[MOST_THREADS];
    queue jobs = {1, count, work, context};
    size_t wanted = RT_MIN(RT_MIN(count, core_count()), MOST_THREADS);
    size_t started = 0;
    while (started + 1 < wanted && pthread_create(&threads[started], NULL, serve, &jobs) == 0)
        started++;
    if (count)
        work(context, 0);
    serve(&jobs);
    while (started)
        pthread_join(threads[--started], NULL);
}

static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

void rt_take_turn(void)
{
    pthread_mutex_lock(&turn);
}

void rt_end_turn(void)
{
    pthread_mutex_unlock(&turn);
}

bool rt_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}
