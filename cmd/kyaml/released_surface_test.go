package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/textproto"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.lsp.dev/uri"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A survey finds what users and their programs rely on, one line for each fact. It
// asks the running product where it can, so that moving code changes no line.
type survey struct {
	*testing.T
	dir   string // holds the sample template
	lines []string
}

// The sample has a parameter for each field of a form, and findings with fixes.
const sampleTemplate = `# A sample.
apiVersion: v1
kind: ConfigMap
metadata: {name: "${NAME}", nmespace: a}
data: {country: NO, port: "${PORT}", key: "${KEY}", size: "${SIZE}", lit: "${LIT}", note: "${NOTE}"}
parameters:
  - {name: NAME, displayName: Name, description: Its name., required: true, pattern: "[a-z]+"}
  - {name: PORT, type: integer, value: 80, minimum: 1, maximum: 99}
  - {name: KEY, type: password, generate: expression, from: "[a-z]{8}"}
  - {name: SIZE, type: enum, options: [s, m], value: s}
  - {name: LIT, type: boolean, value: true}
  - {name: NOTE, type: text}
`

func surface(t *testing.T) []string {
	t.Setenv("KYAML_OFFLINE", "1")
	t.Setenv("KUBECONFIG", os.DevNull)
	s := survey{T: t, dir: t.TempDir()}
	writeFile(t, filepath.Join(s.dir, "sample.yaml"), sampleTemplate)
	root := rootCommand()
	root.InitDefaultCompletionCmd()
	s.commands(root)
	for _, rule := range lint.Rules() {
		s.add("rule", rule.Name)
	}
	for _, command := range []string{"check --output json", "check --output sarif", "params -o json", "params -o schema", "render -p NAME=a -o json"} {
		out, _ := s.kyaml(append(strings.Fields(command), "sample.yaml")...).Output() // check exits with 1
		s.json("output "+command+":", out)
	}
	s.settings()
	s.routes()
	s.languageServer()
	s.sources()
	slices.Sort(s.lines)
	return slices.Compact(s.lines)
}

func (s *survey) add(words ...string) { s.lines = append(s.lines, strings.Join(words, " ")) }

func (s *survey) kyaml(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.Context(), "kyaml", args...)
	cmd.Dir = s.dir
	return cmd
}

// start runs a server until the test ends.
func (s *survey) start(args ...string) (io.Writer, *bufio.Reader) {
	cmd := s.kyaml(args...)
	in, out := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
	if err := cmd.Start(); err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = cmd.Wait() }) // The context's end has killed it.
	return in, bufio.NewReader(out)
}

// json adds the path and the type of each value in a text.
func (s *survey) json(source string, text []byte) {
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for name, field := range value {
				walk(path+"."+name, field)
			}
		case []any:
			for _, item := range value {
				walk(path+"[]", item)
			}
		case bool, float64, string:
			s.add(source, path, reflect.TypeOf(value).String())
		}
	}
	var value any
	_ = json.Unmarshal(text, &value) // What is not JSON has no fields.
	walk("$", value)
}

func (s *survey) commands(cmd *cobra.Command) {
	s.add("command", cmd.CommandPath())
	add := func(f *pflag.Flag) {
		flag := "flag " + cmd.CommandPath() + " --" + f.Name
		s.add(flag, "default", strconv.Quote(f.DefValue))
		if f.Shorthand != "" {
			s.add(flag, "or -"+f.Shorthand)
		}
		for choice := range strings.SplitSeq(f.Value.Type(), "|") {
			s.add(flag, "takes", choice)
		}
	}
	cmd.LocalFlags().VisitAll(add)
	cmd.InheritedFlags().VisitAll(add)
	for _, sub := range cmd.Commands() {
		s.commands(sub)
	}
}

// settings tries each sample in each place. Editors' sections pass over unknown
// names, so a name counts as known where a wrong value for it is refused.
func (s *survey) settings() {
	open := func(place, text string) (settings *workspace.Settings, accepted bool) {
		dir := s.TempDir()
		w := workspace.New(workspace.Options{Roots: []string{dir}})
		var err error
		switch place {
		case "kyaml":
			err = w.SetEditorSettings([]byte(text), nil)
		case "yaml":
			err = w.SetEditorSettings(nil, []byte(text))
		default:
			writeFile(s.T, filepath.Join(dir, place), text)
		}
		settings = w.SettingsOf(filepath.Join(dir, "a.yaml"))
		return settings, err == nil && len(settings.Errors) == 0
	}
	for sample := range strings.Lines(string(must(os.ReadFile(filepath.Join("testdata", "settings.txt"))))) {
		name, value, _ := strings.Cut(strings.TrimSpace(sample), " ")
		for _, place := range []string{".kyaml.yaml", "kyaml", "yaml"} {
			settings, accepted := open(place, fmt.Sprintf("{%q: %s}", name, value))
			if _, ignored := open(place, fmt.Sprintf("{%q: [[1]]}", name)); !accepted || ignored {
				continue
			}
			s.add("setting", place, name, value)
			usual, _ := open(place, "{}")
			for field, got := range reflect.ValueOf(*settings).Fields() {
				if field.IsExported() && !reflect.DeepEqual(got.Interface(), reflect.ValueOf(*usual).FieldByIndex(field.Index).Interface()) {
					s.add("setting", place, name, value, "sets", field.Name, string(must(json.Marshal(got.Interface()))))
				}
			}
		}
	}
}

// routes needs no cluster: a server that may not deploy refuses after it has read the request.
func (s *survey) routes() {
	_, out := s.start("serve")
	address, token, _ := strings.Cut(strings.TrimSpace(must(out.ReadString('\n'))), "/#token=")
	for _, route := range []string{
		"GET /", "GET /api/templates", "GET /api/templates/sample.yaml", "GET /api/templates/absent",
		`POST /api/render {"template":"sample.yaml","values":{"PORT":0}}`,
		`POST /api/render {"template":"sample.yaml","values":{"NAME":"a"},"output":"json","final":true}`,
		`POST /api/target {"template":"sample.yaml","namespace":"a","stack":"a"}`,
		`POST /api/apply {"template":"sample.yaml","namespace":"a","stack":"a","values":{},"dryRun":true,"context":"a"}`,
	} {
		parts := append(strings.Fields(route), "")
		request := must(http.NewRequest(parts[0], address+parts[1], strings.NewReader(parts[2])))
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			s.Fatal(err)
		}
		s.add("route", route+":", response.Status)
		s.json("route "+route+":", must(io.ReadAll(response.Body)))
		response.Body.Close()
	}
}

func (s *survey) languageServer() {
	in, out := s.start("lsp")
	send := func(format string, args ...any) {
		body := `{"jsonrpc":"2.0",` + fmt.Sprintf(format, args...) + "}"
		fmt.Fprintf(in, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	id := 0
	call := func(method, params string) (result []byte, refused bool) {
		id++
		send(`"id":%d,"method":%q,"params":%s`, id, method, params)
		for {
			body := make([]byte, must(strconv.Atoi(must(textproto.NewReader(out).ReadMIMEHeader()).Get("Content-Length"))))
			must(io.ReadFull(out, body))
			var message struct {
				ID, Result, Error json.RawMessage
				Method            string
			}
			switch err := json.Unmarshal(body, &message); {
			case err != nil:
				s.Fatal(err)
			case message.Method == "":
				return message.Result, strings.Contains(string(message.Error), "-32602")
			case message.ID != nil:
				send(`"id":%s,"result":{"applied":true}`, message.ID)
			}
		}
	}
	answer, _ := call("initialize", `{"capabilities":{"workspace":{"applyEdit":true}}}`)
	var result struct{ Capabilities map[string]json.RawMessage }
	var offered struct{ Commands []string }
	if json.Unmarshal(answer, &result) != nil || json.Unmarshal(result.Capabilities["executeCommandProvider"], &offered) != nil {
		s.Fatalf("initialize gives %s", answer)
	}
	for name := range result.Capabilities {
		s.add("lsp capability", name)
	}
	file := uri.File(filepath.Join(s.dir, "sample.yaml"))
	send(`"method":"textDocument/didOpen","params":{"textDocument":{"uri":%q,"languageId":"yaml","version":1,"text":%q}}`, file, sampleTemplate)
	for _, command := range offered.Commands {
		execute := func(field string) ([]byte, bool) {
			return call("workspace/executeCommand", fmt.Sprintf(`{"command":%q,"arguments":[{"uri":%q%s}]}`, command, file, field))
		}
		s.add("lsp command", command)
		answer, refused := execute("")
		s.json("lsp command "+command+" gives", answer)
		for _, name := range []string{"to", "range", "preview", "position", "values", "output", "final"} {
			if _, read := execute(fmt.Sprintf(`,%q:[[1]]`, name)); read && !refused {
				s.add("lsp command", command, "takes", name)
			}
		}
	}
}

// sources reads what only an editor or a cluster would bring out.
func (s *survey) sources() {
	root := os.DirFS("../..")
	for _, m := range regexp.MustCompile(`"command": "(.*?)"|"(kyaml\.[\w.]+)": \{`).FindAllSubmatch(must(fs.ReadFile(root, "editors/vscode/package.json")), -1) {
		s.add("vscode", string(m[1])+string(m[2]))
	}
	tag := regexp.MustCompile("`json:\"(\\w+)")
	for _, path := range slices.Concat(must(fs.Glob(root, "cmd/kyaml/internal/deploy/*.go")), must(fs.Glob(root, "cmd/kyaml/internal/form/*.go"))) {
		for _, m := range tag.FindAllSubmatch(must(fs.ReadFile(root, path)), -1) {
			if !strings.HasSuffix(path, "_test.go") {
				s.add("json field in", filepath.Base(filepath.Dir(path)), string(m[1]))
			}
		}
	}
}
