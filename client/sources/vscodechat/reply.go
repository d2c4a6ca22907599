package vscodechat

import (
	"cmp"
	"math"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// A reply joins the parts of a response into the text that the person saw.
type reply struct {
	turn   *turn
	text   strings.Builder
	length int
	// hasEdits is true if the response shows edits, whose frames are left behind as empty code fences.
	hasEdits bool
	// interrupted is true if something other than text has come since the last text.
	interrupted bool
}

func newReply(t *turn, request *node) *reply {
	r := &reply{turn: t, length: int(t.ResponseLength), interrupted: true}
	r.text.WriteString(t.Response)
	for part := range request.field("response").each() {
		if kind := string(part.Get("kind").Body()); kind == "codeblockUri" || kind == "textEditGroup" {
			r.hasEdits = true
			break
		}
	}
	return r
}

func (r *reply) add(part rawjson.Object) {
	switch string(part.Get("kind").Body()) {
	case "":
		r.write(part.Get("value").Body())
	case "markdownContent", "markdownVuln":
		r.write(part.Get("content").Get("value").Body())
	case "inlineReference":
		name := referenceName(part)
		r.append(name, utf8.RuneCountInString(name))
	case "toolInvocationSerialized", "textEditGroup":
		r.interrupted = true
	case "autoModeResolution":
		r.turn.autoModel = extract.Label(part.Get("resolved").Get("id"))
	}
}

func (r *reply) write(s rawjson.String) {
	text, length := extract.Text(s, r.turn.keep.Response)
	if fence := strings.TrimSpace(text); !r.hasEdits || len(fence) < 3 || strings.Trim(fence, "`\n") != "" {
		r.append(text, length)
	}
}

func (r *reply) append(text string, length int) {
	if text == "" {
		return
	}
	if sofar := r.text.String(); r.interrupted && sofar != "" && !isSpace(sofar[len(sofar)-1]) && !isSpace(text[0]) {
		text, length = "\n\n"+text, length+2
	}
	r.interrupted = false
	r.length += length
	if r.text.Len() < utf8.UTFMax*r.turn.keep.Response+limits.LookAhead {
		r.text.WriteString(text)
	}
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' }

func (r *reply) close() {
	r.turn.Response = extract.Cut(r.text.String(), r.turn.keep.Response)
	r.turn.ResponseLength = int32(min(r.length, math.MaxInt32))
}

// referenceName returns the name of the file or symbol that stands in mid-sentence.
func referenceName(part rawjson.Object) string {
	target := part.Get("inlineReference")
	if name := cmp.Or(extract.Label(part.Get("name")), extract.Label(target.Get("name"))); name != "" {
		return name
	}
	if file := cmp.Or(readURI(target).path, readURI(target.Get("uri")).path); file != "" {
		return path.Base(file)
	}
	return ""
}
