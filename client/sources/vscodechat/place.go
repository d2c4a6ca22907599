package vscodechat

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/chronicle/chronicle/client/git/gitrepo"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/gitremote"
)

// A place is where a session ran.
type place struct {
	gitremote.Remote
	cwd, root string
	// branch is the one that the session recorded. Most record none, and branches then answers.
	branch   string
	branches gitrepo.Branches
}

func (p place) at(t time.Time) turns.Place {
	return turns.Place{Remote: p.Remote, Cwd: p.cwd, Root: p.root, Branch: cmp.Or(p.branch, p.branches.At(t))}
}

// locate prefers what the session recorded to what the folder's repository says today.
func locate(log string, h header) place {
	folder := h.workingDirectory
	if folder.filePath() == "" {
		folder = workspaceFolder(log)
	}
	p := place{cwd: folder.filePath(), branch: h.gitBranch}

	// A remote folder is on this machine only if the log is a VS Code server's.
	if folder.scheme == "file" || folder.scheme == "vscode-remote" && strings.Contains(log, ".vscode-") {
		checkout, _ := gitrepo.FindLogged(p.cwd)
		p.Remote, p.root, p.branches = checkout.Remote, strings.ToValidUTF8(checkout.Root, "\ufffd"), checkout.Branches()
	}
	if steps := strings.Split(folder.path, "/"); folder.scheme == "vscode-vfs" && strings.HasPrefix(folder.authority, "github") && len(steps) > 2 {
		p.Remote = gitremote.Remote{Host: "github.com", Repository: steps[1] + "/" + steps[2]}
		p.root = "/" + p.Repository
	}
	if remote, ok := gitremote.Parse(h.remoteURL); ok {
		p.Remote = remote
	}
	return p
}

// firstRoot finds a folder in a .code-workspace file, which may have comments and so is not JSON.
var firstRoot = regexp.MustCompile(`(?s)"folders"\s*:.*?"path"\s*:\s*("(?:[^"\\]|\\.)*")`)

// workspaceFolder returns the folder that a log's window had open or, if it had several, the first.
func workspaceFolder(log string) uri {
	text, _ := logfile.Head(workspacePath(log))
	described, _ := rawjson.Parse(text)
	if folder := readURI(described.Get("folder")); folder.path != "" {
		return folder
	}
	file := readURI(described.Get("workspace"))
	if file.path == "" {
		return uri{}
	}
	root := "."
	if file.scheme == "file" && file.authority == "" && !strings.HasPrefix(strings.ReplaceAll(file.path, `\`, "/"), "//") {
		text, _ := logfile.Head(file.filePath())
		if match := firstRoot.FindSubmatch(text); match != nil {
			root = strings.ReplaceAll(extract.Label(match[1]), `\`, "/")
		}
	}
	if path.IsAbs(root) || strings.Index(root, ":") == 1 {
		file.path = path.Join("/", root)
	} else {
		file.path = path.Join(path.Dir(file.path), root)
	}
	return file
}

// Folder returns the folder that the window of a workspace's storage folder had open, if that is known.
func Folder(storage string) string {
	return workspaceFolder(filepath.Join(storage, sessionsFolder, "any")).filePath()
}
