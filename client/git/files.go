package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
)

// LargestFile is the size of the largest file whose lines are read.
const LargestFile = 8 << 20

// AtHead calls visit with each of the files that the last commit has, and its contents unless it is over LargestFile.
// Dir must be the folder of one working tree, since each has its own HEAD.
func (c Clone) AtHead(ctx context.Context, paths []string, visit func(path string, contents []byte)) error {
	var input strings.Builder
	var asked []string
	for _, path := range paths {
		if !strings.ContainsAny(path, "\r\n") {
			input.WriteString("HEAD:" + path + "\n")
			asked = append(asked, path)
		}
	}
	return c.stream(ctx, input.String(), []string{"cat-file", "--batch"}, func(r *bufio.Reader) error {
		for _, path := range asked {
			header, err := r.ReadString('\n')
			if err != nil {
				return err
			}
			fields := strings.Fields(header)
			if len(fields) != 3 || !IsSHA(fields[0]) { // HEAD:path missing
				continue
			}
			size, err := strconv.Atoi(fields[2])
			if err != nil {
				return fmt.Errorf("read the size of %s: %w", path, err)
			}
			var contents []byte
			if size <= LargestFile {
				contents = make([]byte, size)
				if _, err := io.ReadFull(r, contents); err != nil {
					return err
				}
			}
			if _, err := r.Discard(size - len(contents) + len("\n")); err != nil {
				return err
			}
			visit(path, contents)
		}
		return nil
	})
}

// Ignored returns those of a working tree's paths that git is told to ignore.
func (c Clone) Ignored(ctx context.Context, root string, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	listing, err := c.output(ctx, "./"+strings.Join(paths, "\x00./")+"\x00", "--work-tree", root, "-C", root, "check-ignore", "--no-index", "-z", "--stdin")
	if answersNo(err) {
		return nil, nil
	}
	var ignored []string
	for path := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		ignored = append(ignored, strings.TrimPrefix(path, "./"))
	}
	return ignored, err
}

// An Origin is the commit that last changed a line.
type Origin struct {
	SHA, Subject string
	// Path is the file's name in that commit.
	Path                   string
	AuthorTime, CommitTime time.Time
}

// Blame returns the origin of the lines from first to last of a file as the last commit has it, by their number from 1.
func (c Clone) Blame(ctx context.Context, path string, first, last int) (map[int]*Origin, error) {
	origins, bySHA := map[int]*Origin{}, map[string]*Origin{}
	args := []string{"blame", "--porcelain", "--no-textconv", "--ignore-revs-file=", "-w", fmt.Sprintf("-L%d,%d", first, last), "HEAD", "--", path}
	origin := &Origin{}
	return origins, c.stream(ctx, "", args, func(r *bufio.Reader) error {
		return eachLine(r, func(line []byte) {
			switch key, value, _ := strings.Cut(string(line), " "); {
			case IsSHA(key): // SHA ORIGINAL-LINE FINAL-LINE [COUNT]
				if origin = bySHA[key]; origin == nil {
					origin = &Origin{SHA: key}
					bySHA[key] = origin
				}
				if fields := strings.Fields(value); len(fields) > 1 {
					number, _ := strconv.Atoi(fields[1])
					origins[number] = origin
				}
			case key == "summary":
				origin.Subject = strings.ToValidUTF8(value, "\ufffd")
			case key == "filename":
				origin.Path = unquote(value)
			case key == "author-time":
				origin.AuthorTime = unixTime(value)
			case key == "committer-time":
				origin.CommitTime = unixTime(value)
			}
		})
	})
}
