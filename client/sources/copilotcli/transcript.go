package copilotcli

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"

	"github.com/chronicle/chronicle/client/git/gitrepo"
	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/client/sources/vscodechat"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/agent"
)

// Transcripts reads what VS Code writes for hooks to read: the CLI's events, with VS Code's tools and
// no usage. On a remote host they are the only record of a chat.
type Transcripts struct{}

var _ sources.Source = Transcripts{}

// Name implements sources.Source.
func (Transcripts) Name() string { return "vscode-transcript" }

// Version implements sources.Source.
func (Transcripts) Version() int { return Source{}.Version() }

// Places implements sources.Source.
func (Transcripts) Places(m sources.Machine) []string {
	places := vscodechat.Source{}.Places(m)
	for i, user := range places {
		places[i] = filepath.Join(user, "workspaceStorage")
	}
	return places
}

const transcriptsFolder = "transcripts"

// Find implements sources.Source.
func (t Transcripts) Find(m sources.Machine) ([]sources.Log, error) {
	var logs []sources.Log
	var errs []error
	for _, storage := range t.Places(m) {
		workspaces, err := sources.ReadFolder(storage)
		errs = append(errs, err)
		for _, workspace := range workspaces {
			found, err := sources.FilesIn(filepath.Join(storage, workspace.Name(), "GitHub.copilot-chat", transcriptsFolder), ".jsonl")
			logs, errs = append(logs, found...), append(errs, err)
		}
	}
	return logs, errors.Join(errs...)
}

// Recognize implements sources.Source.
func (Transcripts) Recognize(path string, head []byte) (sources.Log, bool) {
	inPlace := filepath.Base(filepath.Dir(path)) == transcriptsFolder && filepath.Base(filepath.Dir(filepath.Dir(path))) == "GitHub.copilot-chat"
	return sources.Log{Path: path}, anyEvent.Match(head) && (inPlace || bytes.Contains(head, []byte(`"vscodeVersion":`)))
}

// Read implements sources.Source.
func (Transcripts) Read(ctx context.Context, log sources.Log, keep sources.Keep, sink sources.Sink) error {
	cwd := vscodechat.Folder(filepath.Join(log.Path, "..", "..", ".."))
	checkout, _ := gitrepo.FindLogged(cwd)
	f := &folder{name: sources.Stem(log.Path), workspace: workspace{Cwd: cwd, GitRoot: checkout.Root}}
	return read(ctx, f, log.Path, keep, transcriptSink{sink}, onePassSize)
}

type transcriptSink struct{ sources.Sink }

func (s transcriptSink) Session(session *chroniclev1.Session, _ chroniclev1.Fidelity) error {
	session.Agent = agent.VSCode
	return s.Sink.Session(session, chroniclev1.Fidelity_FIDELITY_TRANSCRIPT)
}
