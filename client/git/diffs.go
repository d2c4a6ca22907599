package git

import (
	"bufio"
	"bytes"
	"context"
	"strconv"
	"strings"

	"github.com/chronicle/chronicle/internal/logparse/linehash"
)

// diffTree compares commits with their parents, and a merge with all of them at once.
var diffTree = []string{"diff-tree", "--stdin", "--always", "--root", "-r", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules"}

// Paths calls visit with the files that each commit changes. For a merge, those are the ones that differ from every parent.
func (c Clone) Paths(ctx context.Context, commits []string, visit func(sha string, paths []string)) error {
	if len(commits) == 0 {
		return nil
	}
	var sha string
	var paths []string
	err := c.stream(ctx, strings.Join(commits, "\n")+"\n", append(diffTree, "-c", "--raw", "--no-renames"), func(r *bufio.Reader) error {
		return eachLine(r, func(line []byte) {
			if _, path, ok := bytes.Cut(line, []byte("\t")); ok {
				paths = append(paths, unquote(string(path)))
			} else if IsSHA(string(line)) {
				if sha != "" {
					visit(sha, paths)
				}
				sha, paths = string(line), nil
			}
		})
	})
	if err == nil && sha != "" {
		visit(sha, paths)
	}
	return err
}

// A FileDiff is the lines that a commit adds to one file and removes from it, as package linehash names them.
type FileDiff struct {
	Path           string
	Added, Removed []uint64
}

// Diffs calls visit with the changes of each commit. For a merge, those are the lines that no parent has.
func (c Clone) Diffs(ctx context.Context, commits []string, visit func(sha string, files []FileDiff)) error {
	if len(commits) == 0 {
		return nil
	}
	p := &diffParser{visit: visit}
	// Without a limit, a commit that moves thousands of files takes minutes. A file over the threshold counts as binary.
	args := append([]string{"-c", "core.bigFileThreshold=2m"}, append(diffTree, "--cc", "-U0", "-M", "-l200", "--no-prefix")...)
	err := c.stream(ctx, strings.Join(commits, "\n")+"\n", args, func(r *bufio.Reader) error { return eachLine(r, p.read) })
	if err == nil {
		p.endCommit()
	}
	return err
}

type diffParser struct {
	visit func(sha string, files []FileDiff)
	sha   string
	files []FileDiff
	// marks is the number of characters before a line's text, which is one for each parent. It is zero in a file's header.
	marks int
}

func (p *diffParser) read(line []byte) {
	switch {
	case len(line) == 0:
	case line[0] == '@':
		p.marks = len(line) - len(bytes.TrimLeft(line, "@")) - 1
	case p.marks > 0 && (line[0] == '+' || line[0] == '-' || line[0] == ' '):
		if len(line) > p.marks && len(p.files) > 0 {
			p.addLine(&p.files[len(p.files)-1], line[:p.marks], line[p.marks:])
		}
	case bytes.HasPrefix(line, []byte("diff ")):
		p.files, p.marks = append(p.files, FileDiff{}), 0
	case bytes.HasPrefix(line, []byte("--- ")), bytes.HasPrefix(line, []byte("+++ ")):
		if path := unquote(strings.TrimSuffix(string(line[4:]), "\t")); path != "/dev/null" && len(p.files) > 0 {
			p.files[len(p.files)-1].Path = path
		}
	case IsSHA(string(line)):
		p.endCommit()
		p.sha = string(line)
	}
}

func (p *diffParser) addLine(file *FileDiff, marks, text []byte) {
	switch len(marks) {
	case bytes.Count(marks, []byte("+")):
		file.Added = linehash.Append(file.Added, string(text))
	case bytes.Count(marks, []byte("-")):
		file.Removed = linehash.Append(file.Removed, string(text))
	}
}

func (p *diffParser) endCommit() {
	if p.sha != "" {
		changed := p.files[:0]
		for _, file := range p.files {
			if file.Path != "" { // a binary file has no lines, and nor has one that was only moved
				changed = append(changed, file)
			}
		}
		p.visit(p.sha, changed)
	}
	p.sha, p.files, p.marks = "", nil, 0
}

// unquote reads a path as git prints it, which is in C's quotes if it has a quote or a control character.
func unquote(path string) string {
	if plain, err := strconv.Unquote(path); err == nil && path[0] == '"' {
		path = plain
	}
	return strings.ToValidUTF8(path, "\ufffd")
}
