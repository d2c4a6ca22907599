package tracker

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chronicle/chronicle/client/git/gitrepo"
	"github.com/chronicle/chronicle/client/git/journal"
	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/linehash"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/internal/logparse/toolcall"
)

// record returns what the journal keeps of a turn that ran in a place. It uses up the turn's digests.
func (s *recording) record(turn *chroniclev1.Turn, at place, keyed journal.Fingerprinter) *storagev1.JournalTurn {
	recorded := &storagev1.JournalTurn{
		Start: turn.GetTime().AsTime().UnixMilli(), Branch: s.mask(turn.GetBranch()),
		Project: s.mask(cmp.Or(at.project(), strings.ToLower(turn.GetRepository()))),
	}
	recorded.End = max(recorded.GetStart(), turn.GetEndTime().AsTime().UnixMilli())
	// A call without a time of its own was no earlier than the last that had one.
	now := recorded.GetStart()
	for _, call := range turn.GetToolCalls() {
		if call.GetOutcome() == toolcall.Denied {
			continue
		}
		var edits []*chroniclev1.Edit
		switch {
		case call.GetKind() == toolcall.Shell:
			recorded.Commits = append(recorded.Commits, s.commitsOf(call, keyed)...)
			edits = shellEdits(call)
		case call.GetKind() == toolcall.Edit && call.GetOutcome() != toolcall.Failed:
			edits = toolEdits(call.GetEvidence())
		}
		for _, edit := range edits {
			if edit.GetTime() != nil {
				now = edit.GetTime().AsTime().UnixMilli()
			}
			kept := s.locate(edit.GetPath(), turn.GetWorkspace(), recorded.GetProject(), now)
			kept.Time, kept.Added, kept.Removed = now, keyed.Lines(edit.GetAdded()), keyed.Lines(edit.GetRemoved())
			recorded.Edits = append(recorded.Edits, kept)
		}
	}
	return recorded
}

// toolEdits returns a call's edits, with one that has no lines for each file that the log only names.
func toolEdits(evidence *chroniclev1.Evidence) []*chroniclev1.Edit {
	edits := evidence.GetEdits()
	for _, name := range evidence.GetPaths() {
		if !slices.ContainsFunc(evidence.GetEdits(), func(edit *chroniclev1.Edit) bool {
			return path.Base(slashed(edit.GetPath())) == path.Base(slashed(name))
		}) {
			edits = append(edits, &chroniclev1.Edit{Path: name})
		}
	}
	return edits
}

// shellEdits returns what a command wrote from a here-document. A script's edit has no path.
func shellEdits(call *chroniclev1.ToolCall) (edits []*chroniclev1.Edit) {
	if !strings.Contains(call.GetCommand(), "<<") {
		return nil
	}
	for _, c := range shell.Split(call.GetCommand()) {
		files := c.Writes
		if c.Program == "tee" {
			files = c.Operands()
		}
		switch {
		case (c.Program == "cat" || c.Program == "tee") && len(files) > 0 && c.Input != "":
			if name := shell.Resolve(c.Dir, files[0]); !strings.ContainsAny(name, "$~") {
				edits = append(edits, &chroniclev1.Edit{Path: name, Added: linehash.All(c.Input)})
			}
		case c.ScriptWrites():
			edits = append(edits, &chroniclev1.Edit{Added: linehash.All(c.Input)})
		}
	}
	return edits
}

// locate returns an edit, without its lines, of a file that a turn named.
func (s *recording) locate(name string, workspace *chroniclev1.Workspace, project string, at int64) *storagev1.JournalEdit {
	if name == "" {
		return &storagev1.JournalEdit{Project: project}
	}
	name = path.Clean(shell.Resolve(slashed(workspace.GetCwd()), slashed(name)))
	// The file may be in another working tree than the one that the agent started in.
	switch in := s.recorder.placeOf(filepath.FromSlash(path.Dir(name)), at); {
	case in.present:
		root := slashed(in.Root)
		return &storagev1.JournalEdit{Project: s.mask(in.project()), Root: s.mask(root), Path: s.mask(strings.TrimPrefix(name[min(len(root), len(name)):], "/"))}
	case in.Clone != "":
		project = s.mask(in.project())
	case !gitrepo.Within(name, slashed(cmp.Or(workspace.GetRoot(), workspace.GetCwd()))):
		project = ""
	}
	return &storagev1.JournalEdit{Project: project, Path: s.mask(name)}
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// commitsOf returns the commits that a command made. Whether they are in the repository is for the clone to say.
func (s *recording) commitsOf(call *chroniclev1.ToolCall, keyed journal.Fingerprinter) (commits []*storagev1.LoggedCommit) {
	if !strings.Contains(call.GetCommand(), "git") {
		return nil
	}
	commands := slices.DeleteFunc(shell.Split(call.GetCommand()), func(c shell.Command) bool { return !c.Commits() })
	if len(commands) == 0 {
		return nil
	}
	printed := extract.Commits(call.GetEvidence().GetOutput())
	for _, commit := range printed {
		if !commit.Borrowed {
			commits = append(commits, &storagev1.LoggedCommit{Sha: commit.SHA, Branch: s.mask(commit.Branch), Subject: keyed.Text(commit.Subject)})
		}
	}
	for _, c := range commands {
		if subject := c.CommitSubject(); len(printed) == 0 && subject != "" {
			commits = append(commits, &storagev1.LoggedCommit{Subject: keyed.Text(subject)})
		}
	}
	return commits
}
