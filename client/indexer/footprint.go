package indexer

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/logparse/shell"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// mostFolders is how many folders a copy lists. Beyond it, the deepest give way to their parents.
const mostFolders = 1000

// A footprint is every folder and repository that a session was in or touched, which is what exclusions
// are held against. It is taken as the log is read, since links and clones may be gone by the next sync.
type footprint struct {
	disk                  *disk
	folders, repositories map[string]bool
	// looked has the paths that were looked at, since a session comes back to the same few.
	looked map[string]location
	// root is where the first turn that had no repository ran.
	root string
}

func newFootprint(d *disk) *footprint {
	return &footprint{disk: d, folders: map[string]bool{}, repositories: map[string]bool{}, looked: map[string]location{}}
}

func (f *footprint) look(name string) location {
	l, known := f.looked[name]
	if !known {
		l = f.disk.look(filepath.FromSlash(name))
		f.looked[name] = l
	}
	return l
}

func (f *footprint) addTurn(turn *chroniclev1.Turn) {
	cwd, root := turn.GetWorkspace().GetCwd(), turn.GetWorkspace().GetRoot()
	if f.repositories[turn.GetRepository()] = true; turn.GetRepository() == "" {
		f.root = cmp.Or(f.root, root, cwd)
	}
	f.addFolder(f.absolute("", cwd))
	for _, call := range turn.GetToolCalls() {
		onFiles := call.GetKind() == chroniclev1.ToolKind_TOOL_KIND_READ || call.GetKind() == chroniclev1.ToolKind_TOOL_KIND_EDIT
		for _, name := range call.GetEvidence().GetPaths() {
			f.addPath(f.absolute(cwd, name), onFiles)
		}
		if call.GetKind() == chroniclev1.ToolKind_TOOL_KIND_SHELL {
			f.addCommands(cwd, call.GetCommand())
		}
	}
	for _, file := range turn.GetFiles() {
		f.addPath(f.absolute(cmp.Or(root, cwd), file.GetPath()), true)
	}
	for _, attachment := range turn.GetAttachments() {
		f.addPath(f.absolute(cwd, attachment.GetName()), attachment.GetKind() != "directory")
	}
}

// onFolders are the programs whose arguments are often the bare name of a folder.
var onFolders = []string{"cd", "pushd", "ls", "find", "grep", "rg", "tree", "cp", "mv", "tar", "zip"}

// addCommands adds the paths in a command line. A word that only looks like one may be a secret, so it
// counts as far as it exists, unless it is below the home folder.
func (f *footprint) addCommands(cwd, line string) {
	for _, command := range shell.Split(line) {
		for _, word := range slices.Concat(command.Args, command.Writes) {
			word = word[strings.IndexByte(word, '=')+1:]
			if word == "" || word[0] == '-' || len(word) > limits.Path || !strings.ContainsAny(word, `/\`) && !slices.Contains(onFolders, command.Program) {
				continue
			}
			name := f.absolute(cwd, word)
			if underHome := f.disk.home != "" && strings.HasPrefix(f.absolute("", word), filepath.ToSlash(f.disk.home)+"/"); underHome {
				f.addPath(name, true)
			} else if name = f.existingPart(name); name != "" {
				f.addPath(name, true)
			}
		}
		if (command.Program == "cd" || command.Program == "pushd") && len(command.Args) > 0 {
			cwd = f.absolute(cwd, command.Args[0])
		}
	}
}

func (f *footprint) existingPart(name string) string {
	for ; name != "" && name != path.Dir(name); name = path.Dir(name) {
		if f.look(name).exists {
			return name
		}
	}
	return ""
}

// addPath adds a path that is a folder, and otherwise the folder that it is in. likelyFile decides for one that does not exist.
func (f *footprint) addPath(name string, likelyFile bool) {
	if name == "" {
		return
	}
	if l := f.look(name); l.isFolder || !l.exists && !likelyFile {
		f.addFolder(name)
	} else {
		f.addFolder(path.Dir(name))
		f.addFolder(path.Dir(filepath.ToSlash(l.target)))
	}
}

func (f *footprint) addFolder(name string) {
	if name == "" || f.folders[name] {
		return
	}
	l := f.disk.folder(filepath.FromSlash(name))
	f.folders[name], f.folders[filepath.ToSlash(l.target)] = true, true
	for _, repository := range l.repositories {
		f.repositories[repository] = true
	}
}

// absolute spells a path of any operating system in full, with forward slashes. It returns "" if it cannot.
func (f *footprint) absolute(base, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	for _, home := range []string{"~", "$HOME", "${HOME}"} {
		if rest, ok := strings.CutPrefix(name, home); ok && (rest == "" || rest[0] == '/') {
			name = filepath.ToSlash(f.disk.home) + rest
		}
	}
	switch {
	case strings.HasPrefix(name, "//"):
		return "/" + path.Clean(name)
	case strings.HasPrefix(name, "/") || len(name) > 2 && name[1:3] == ":/":
		return path.Clean(name)
	case name == "" || base == "":
		return ""
	}
	return f.absolute("", base+"/"+name)
}

// describe puts the footprint in a copy.
func (f *footprint) describe(c *chroniclev1.Copy) {
	f.addFolder(f.absolute("", c.GetSession().GetCwd()))
	delete(f.repositories, "")
	c.Root, c.Repositories = f.root, slices.Sorted(maps.Keys(f.repositories))
	folders := f.folders
	for depth := 32; len(folders) > mostFolders && depth > 0; depth-- {
		folders = map[string]bool{}
		for name := range f.folders {
			parts := strings.SplitN(name, "/", depth+2)
			folders[strings.Join(parts[:min(len(parts), depth+1)], "/")] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		c.Folders = append(c.Folders, strings.ToValidUTF8(name, "\ufffd"))
	}
}
