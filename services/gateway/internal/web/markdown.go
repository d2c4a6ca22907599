package web

import (
	"html/template"
	"io"
	"net/url"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer"
	"github.com/yuin/goldmark/v2/renderer/html"

	"github.com/chronicle/chronicle/internal/present/render"
)

// mostCells bounds a table, which a few kilobytes of bars and line breaks could make enormous.
const mostCells = 100_000

var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser()))
})

var markdownRenderer = sync.OnceValue(func() html.Renderer {
	inert := html.NodeRendererFunc(renderInert)
	instead := func(html.NodeRenderer) html.NodeRenderer { return inert }
	return html.New(html.WithHardWraps(),
		html.WithExtensions(
			extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
			extension.NewStrikethroughHTMLRenderer()),
		html.WithNodeRendererDecorators(map[ast.NodeKind]html.NodeRendererDecorator{
			ast.KindHTMLBlock: instead, ast.KindRawHTML: instead, ast.KindImage: instead, ast.KindLink: instead, ast.KindAutoLink: instead,
		}))
})

// markdown renders a prompt or a response. Tags are shown as text, images are not loaded, and only
// a web address becomes a link.
func markdown(text string) template.HTML {
	text = render.Text(text)
	var out strings.Builder
	source := []byte(text)
	if strings.Count(text, "|")*strings.Count(text, "\n") > mostCells || markdownRenderer().Render(&out, source, markdownParser().Parse(source)) != nil {
		return template.HTML("<pre>" + template.HTMLEscapeString(text) + "</pre>")
	}
	return template.HTML(out.String())
}

// renderInert renders the nodes through which Markdown could act.
func renderInert(w io.Writer, source []byte, node ast.Node, entering bool, _ renderer.Context) (ast.WalkStatus, error) {
	escape := template.HTMLEscapeString
	var before, after string
	switch n := node.(type) {
	case *ast.HTMLBlock:
		var raw strings.Builder
		_, _ = n.Value.WriteTo(&raw, source) // a builder takes everything
		before = "<pre>" + escape(raw.String()) + "</pre>"
	case *ast.RawHTML:
		before = escape(n.Value.Value(source))
	case *ast.Image:
		before, after = "[image: ", "] ("+escape(n.Destination.Value(source))+")"
	case *ast.Link:
		if before, after = anchor(n.Destination.Value(source)); before == "" {
			after = " (" + escape(n.Destination.Value(source)) + ")"
		}
	case *ast.AutoLink:
		before, after = anchor(n.Destination.Value(source))
		before += escape(n.Label.Value(source))
	}
	if !entering {
		before = after
	}
	_, err := io.WriteString(w, before)
	return ast.WalkContinue, err
}

// anchor returns the tags of a link to an address on the web, and nothing for any other.
func anchor(address string) (start, end string) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return "", ""
	}
	address = template.HTMLEscapeString(parsed.String())
	return `<a href="` + address + `" title="` + address + `" rel="nofollow noreferrer">`, "</a>"
}

// inline renders a line of a report, whose only markup is backticks around code.
func inline(text string) template.HTML {
	var out strings.Builder
	pieces := strings.Split(template.HTMLEscapeString(render.Text(text)), "`")
	for i, piece := range pieces {
		switch {
		case i%2 == 0:
			out.WriteString(piece)
		case i == len(pieces)-1:
			out.WriteString("`" + piece)
		default:
			out.WriteString("<code>" + piece + "</code>")
		}
	}
	return template.HTML(out.String())
}
