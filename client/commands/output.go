package commands

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"google.golang.org/protobuf/proto"

	"github.com/chronicle/chronicle/internal/period"
	"github.com/chronicle/chronicle/internal/platform/rpc"
	"github.com/chronicle/chronicle/internal/present/render"
)

// columns returns the width of a terminal, or zero for anything else.
func columns(stream any) int {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// printer writes to standard output, in the asker's time zone.
func (a *app) printer() render.Printer {
	p := render.Printer{Out: a.stdout, Width: columns(a.stdout), Now: a.now()}
	p.Color = p.Width > 0 && a.getenv("NO_COLOR") == "" && a.getenv("TERM") != "dumb"
	if zone, err := period.Zone(a.timeZone()); err == nil {
		p.Now = p.Now.In(zone)
	}
	return p
}

// print writes a response: as JSON with --json, and otherwise as forPeople does.
func (a *app) print(response proto.Message, forPeople func(render.Printer)) error {
	out := bufio.NewWriter(a.stdout)
	if a.json {
		encoded, err := rpc.JSON.Marshal(response)
		if err != nil {
			return err
		}
		var indented bytes.Buffer
		if err := json.Indent(&indented, encoded, "", "  "); err != nil {
			return err
		}
		writeJSON(out, indented.Bytes())
	} else {
		p := a.printer()
		p.Out = out
		forPeople(p)
	}
	return out.Flush()
}

// writeJSON ends a line of JSON, and escapes the controls that JSON allows but a terminal would act on.
func writeJSON(out *bufio.Writer, encoded []byte) {
	for _, r := range string(encoded) {
		if r != '\n' && render.Controls(r) {
			fmt.Fprintf(out, `\u%04x`, r)
		} else {
			_, _ = out.WriteRune(r) // Flush reports a failure
		}
	}
	_ = out.WriteByte('\n')
}

// confirm asks before something that cannot be undone.
func (a *app) confirm(question string) error {
	if columns(a.stdin) == 0 {
		return errors.New("there is no terminal to ask on; confirm with --yes")
	}
	fmt.Fprintf(a.stderr, "%s [y/N] ", question)
	answer, err := bufio.NewReader(a.stdin).ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}
