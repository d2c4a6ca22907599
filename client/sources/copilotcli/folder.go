package copilotcli

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/client/sources/logfile"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/session/gitremote"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// A folder is what lies beside a log. All of it is optional: a file that cannot be read adds nothing.
type folder struct {
	// name is the session's id, going by the log's path.
	name      string
	workspace workspace
	// checkpoints are the paths, by number, of the summaries that no event has claimed.
	checkpoints map[int32]string
}

// workspace is the content of workspace.yaml.
type workspace struct {
	ID         string `yaml:"id"`
	Cwd        string `yaml:"cwd"`
	GitRoot    string `yaml:"git_root"`
	Repository string `yaml:"repository"`
	HostType   string `yaml:"host_type"`
	Branch     string `yaml:"branch"`
	Name       string `yaml:"name"`
	Summary    string `yaml:"summary"`
}

func openFolder(logPath string) *folder {
	if absolute, err := filepath.Abs(logPath); err == nil {
		logPath = absolute
	}
	dir, file := filepath.Split(logPath)
	if file != eventsFile {
		return &folder{name: strings.TrimSuffix(file, filepath.Ext(file))}
	}
	f := &folder{name: filepath.Base(dir)}
	if text := readText(dir + workspaceFile); text != "" {
		_ = yaml.Unmarshal([]byte(text), &f.workspace) // a field of the wrong type leaves the others filled
	}
	entries, _ := os.ReadDir(dir + "checkpoints")
	f.checkpoints = make(map[int32]string, len(entries))
	for _, entry := range entries {
		digits, _, _ := strings.Cut(strings.TrimSuffix(entry.Name(), ".md"), "-")
		if number, err := strconv.ParseInt(digits, 10, 32); err == nil && filepath.Ext(entry.Name()) == ".md" {
			f.checkpoints[int32(number)] = filepath.Join(dir, "checkpoints", entry.Name())
		}
	}
	return f
}

func readText(path string) string {
	text, _ := logfile.Head(path)
	return valid(string(text))
}

func valid(text string) string { return strings.ToValidUTF8(text, "\ufffd") }

func (f *folder) sessionName() string { return cmp.Or(f.workspace.ID, f.name) }

func (f *folder) title() string {
	return extract.Cut(strings.TrimSpace(valid(cmp.Or(f.workspace.Name, f.workspace.Summary))), limits.Line)
}

func (f *folder) place() turns.Place {
	w := f.workspace
	return withRemote(turns.Place{
		Cwd: valid(w.Cwd), Root: valid(w.GitRoot), Branch: valid(w.Branch),
		Remote: gitremote.Remote{Repository: valid(w.Repository), Host: defaultHosts[w.HostType]},
	})
}

// isPlan reports whether a path is that of the plan which the agent keeps beside its log.
func (f *folder) isPlan(path string) bool {
	return strings.HasSuffix(strings.ReplaceAll(path, `\`, "/"), "/plan.md") && f.isScratch(path)
}

// isScratch reports whether a path is one of the agent's own files, such as its plan.
func (f *folder) isScratch(path string) bool {
	if strings.Contains(path, "copilot-tool-output-") {
		return true
	}
	if !strings.Contains(path, stateFolder) {
		return false
	}
	path = strings.ReplaceAll(path, `\`, "/")
	return strings.Contains(path, ".copilot/"+stateFolder+"/") || strings.Contains(path, stateFolder+"/"+f.sessionName())
}

// readCheckpoint returns the summary in a checkpoint's file, or nil if there is none.
func (f *folder) readCheckpoint(number int32) *chroniclev1.Checkpoint {
	path, ok := f.checkpoints[number]
	if !ok {
		return nil
	}
	checkpoint := parseSummary(readText(path))
	if checkpoint != nil {
		_, slug, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".md"), "-")
		checkpoint.Number, checkpoint.Title = number, cmp.Or(checkpoint.Title, strings.ReplaceAll(valid(slug), "-", " "))
	}
	return checkpoint
}

func (f *folder) unclaimedCheckpoints() []*chroniclev1.Checkpoint {
	var checkpoints []*chroniclev1.Checkpoint
	for _, number := range slices.Sorted(maps.Keys(f.checkpoints)) {
		if checkpoint := f.readCheckpoint(number); checkpoint != nil {
			checkpoints = append(checkpoints, checkpoint)
		}
	}
	return checkpoints
}
