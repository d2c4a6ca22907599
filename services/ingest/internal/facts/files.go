package facts

import (
	"path"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func deriveFiles(turn *chroniclev1.Turn) {
	byPath := map[string]*chroniclev1.File{}
	for _, file := range turn.GetFiles() {
		byPath[file.GetPath()] = file
	}
	for _, call := range turn.GetToolCalls() {
		for _, raw := range call.GetEvidence().GetPaths() {
			if name := locate(raw, turn.GetWorkspace()); name != "" {
				call.Files = append(call.Files, name)
			}
		}
		edits := call.GetKind() == chroniclev1.ToolKind_TOOL_KIND_EDIT
		if call.GetOutcome() != succeeded || !edits && call.GetKind() != chroniclev1.ToolKind_TOOL_KIND_READ {
			continue
		}
		for _, name := range call.GetFiles() {
			if byPath[name] == nil {
				byPath[name] = &chroniclev1.File{Path: name}
				turn.Files = append(turn.Files, byPath[name])
			}
			byPath[name].Edited = byPath[name].GetEdited() || edits
		}
	}
	for _, attachment := range turn.GetAttachments() {
		if name := attachment.GetName(); turn.GetWorkspace() != nil && isAbsolute(name) {
			attachment.Name = locate(name, turn.GetWorkspace())
		}
	}
}

// locate spells a path relative to the repository's root, else to the working directory, else in
// full, always with forward slashes. It returns "" for the root itself. The path may be of any
// operating system, so package filepath is no use here.
func locate(name string, workspace *chroniclev1.Workspace) string {
	windows := isWindows(name) || isWindows(workspace.GetCwd()) || isWindows(workspace.GetRoot())
	clean := func(name string) string {
		if windows {
			name = strings.ReplaceAll(name, `\`, "/")
		}
		if strings.HasPrefix(name, "//") && windows {
			return "/" + path.Clean(name)
		}
		return path.Clean(name)
	}
	if name == "" {
		return ""
	}
	if !isAbsolute(name) && workspace.GetCwd() != "" {
		name = workspace.GetCwd() + "/" + name
	}
	name = clean(name)
	for _, base := range []string{workspace.GetRoot(), workspace.GetCwd()} {
		if base == "" {
			continue
		}
		base = strings.TrimSuffix(clean(base), "/") + "/"
		start := (name + "/")[:min(len(base), len(name)+1)]
		if start == base || windows && strings.EqualFold(start, base) {
			return name[min(len(base), len(name)):]
		}
	}
	if windows && isWindows(name) {
		return strings.ToUpper(name[:1]) + name[1:]
	}
	return name
}

func isWindows(name string) bool {
	drive := len(name) >= 3 && name[1] == ':' && (name[2] == '\\' || name[2] == '/')
	return drive || strings.HasPrefix(name, `\\`)
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, "~/") || isWindows(name)
}
