package gotemplate

import (
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The limits. The first two are for all that runs after [Machine.Start].
const (
	maxBytes     = 256 << 20 // of text and data, added up as they are made
	maxSteps     = 20_000_000
	maxIncludes  = 1000 // as in Helm
	maxNesting   = 10_000
	maxDataDepth = 1000
	maxActions   = 100_000
)

// These are the bytes that things are counted as.
const (
	itemSize   = 16
	entrySize  = 64
	callSize   = 64  // for each argument
	pieceSize  = 256 // with the spare room of the list that holds it
	parsedSize = 40  // for each byte of a text that is parsed
	nodeSize   = 256 // for each line or comma of the output, which is parsed and checked
	copies     = 3   // for each byte that is printed: in the growing buffer, and in the result
)

// An allowance is what has been used of the limits.
type allowance struct {
	bytes, steps int
	nextLook     int // the step at which to look at the context again
	stopped      bool
	started      time.Time
	time         time.Duration
}

// Start renews the limits, with one on time. A machine that has been stopped stays so.
func (m *Machine) Start(limit time.Duration) {
	m.allowance = allowance{stopped: m.stopped, started: time.Now(), time: limit}
}

// Stopped reports whether a limit or the context has ended the run.
func (m *Machine) Stopped() bool { return m.stopped }

func (m *Machine) stop(at int, format string, args ...any) Value {
	if !m.stopped {
		m.report(Fault{Kind: PastLimit, Site: Site{Offset: at}, Message: "Rendering stops at a limit: " + fmt.Sprintf(format, args...)})
		m.stopped = true
	}
	return unknown
}

// step counts work, and reports whether the run goes on.
func (m *Machine) step(at, steps int) bool {
	if m.steps += steps; m.steps >= m.nextLook {
		m.nextLook = m.steps + 256
		if m.steps > maxSteps {
			m.stop(at, "the chart takes more than %d million steps", maxSteps/1_000_000)
		} else if time.Since(m.started) > m.time {
			m.stop(at, "the chart takes more than %.0f seconds", m.time.Seconds())
		}
		m.stopped = m.stopped || m.ctx.Err() != nil
	}
	return !m.stopped
}

// spend counts bytes that have been made, and reports whether the run goes on.
func (m *Machine) spend(at, bytes int) bool {
	if m.bytes += bytes; m.bytes > maxBytes {
		m.stop(at, "the chart makes more than %d MiB of text and data", maxBytes>>20)
	}
	return m.step(at, 1+bytes/1024)
}

// canParse reports whether there is room for the tree of what a file has printed.
func (m *Machine) canParse(output string) bool {
	m.spend(0, nodeSize*(strings.Count(output, "\n")+strings.Count(output, ",")))
	return m.bytes <= maxBytes
}

// remember reports whether there is room to keep a result beyond this run.
func (m *Machine) remember(bytes int) bool {
	const most = 32 << 20
	m.kept += bytes + entrySize
	return m.kept < most
}

// canAfford reports whether there is room for what a function is about to make.
func (m *Machine) canAfford(at int, name string, bytes float64) bool {
	if bytes > float64(maxBytes-m.bytes) {
		m.stop(at, "`%s` would make more than %d MiB of text and data", name, maxBytes>>20)
	}
	return m.step(at, int(min(max(bytes, 0), maxBytes))/1024)
}

// canWalk reports whether a function may go through all of a value. One that
// holds itself, or holds another many times over, would never let it end.
func (m *Machine) canWalk(at int, data any) bool {
	switch data := data.(type) {
	case nil, bool, int, int64, float64:
		return true
	case string:
		return m.step(at, len(data)/1024)
	}
	room := maxBytes - m.bytes
	size := sizeOf(data, 0, room)
	if size > room {
		m.stop(at, "a value holds itself, nests more than %d deep or is larger than %d MiB", maxDataDepth, maxBytes>>20)
	}
	return m.step(at, size/256)
}

// sizeOf adds up a value as if it were written out. It gives up once that is more than room.
func sizeOf(data any, depth, room int) int {
	size := 2*entrySize + 2*depth
	if depth > maxDataDepth {
		return room + 1
	}
	switch data := data.(type) {
	case nil, bool, int, int64, float64:
	case string:
		size += len(data) + 2*depth*strings.Count(data, "\n")
	case map[string]any:
		for key, value := range data {
			if size += len(key) + sizeOf(value, depth+1, room-size); size > room {
				break
			}
		}
	case []byte:
		size += 4 * len(data)
	default:
		switch v := reflect.ValueOf(data); v.Kind() {
		case reflect.Slice:
			for i := 0; i < v.Len() && size <= room; i++ {
				size += sizeOf(v.Index(i).Interface(), depth+1, room-size)
			}
		case reflect.Map:
			for all := v.MapRange(); size <= room && all.Next(); {
				size += sizeOf(all.Value().Interface(), depth+1, room-size)
			}
		}
	}
	return size
}

// newCosts bounds the functions whose result or work can be far larger than their arguments.
func newCosts() map[string]func([]Value) float64 {
	table := map[string]func([]Value) float64{}
	add := func(names string, cost func(args []Value) float64) {
		for name := range strings.FieldsSeq(names) {
			table[name] = cost
		}
	}
	add("repeat", func(a []Value) float64 { return amount(a[0]) * amount(a[1]) })
	add("randAlphaNum randAlpha randAscii randNumeric randBytes", func(a []Value) float64 { return 3 * amount(a[0]) })
	add("indent nindent", func(a []Value) float64 { return amount(a[0]) * (occurrences("\n", a[1]) + 2) })
	add("replace", func(a []Value) float64 { return occurrences(a[0].Data, a[2]) * amount(a[1]) })
	add("wrapWith", func(a []Value) float64 { return amount(a[1]) * amount(a[2]) / max(amount(a[0]), 1) })
	add("join", func(a []Value) float64 { return amount(a[0]) * float64(lengthOf(a[1].Data)) })
	add("split splitList", func(a []Value) float64 { return occurrences(a[0].Data, a[1]) * 2 * entrySize })
	add("splitn", func(a []Value) float64 { return occurrences(a[0].Data, a[2]) * 2 * entrySize })
	add("until untilStep seq", costOfCounting)
	add("concat", func(a []Value) (items float64) {
		for _, list := range a {
			items += float64(lengthOf(list.Data))
		}
		return items * 2 * itemSize
	})
	add("uniq mustUniq", func(a []Value) float64 { return math.Pow(float64(lengthOf(a[0].Data)), 2) * itemSize })
	add("printf", costOfFormat)
	add("fromYaml fromYamlArray fromJson mustFromJson fromJsonArray fromToml", func(a []Value) float64 { return amount(a[0]) * parsedSize })
	add("quote squote cat print println html js urlquery toJson mustToJson toRawJson mustToRawJson toPrettyJson mustToPrettyJson toYamlPretty b64enc b32enc",
		func(a []Value) (size float64) {
			for _, arg := range a {
				size += 6 * float64(sizeOf(arg.Data, 0, maxBytes))
			}
			return size
		})
	add("regexMatch mustRegexMatch regexFind mustRegexFind", func(a []Value) float64 { return amount(a[0]) * (amount(a[1]) + 1000) })
	add("regexFindAll mustRegexFindAll regexSplit mustRegexSplit", func(a []Value) float64 { return (amount(a[0]) + entrySize) * (amount(a[1]) + 1000) })
	add("regexReplaceAll mustRegexReplaceAll regexReplaceAllLiteral mustRegexReplaceAllLiteral",
		func(a []Value) float64 { return (amount(a[0]) + amount(a[2])) * (amount(a[1]) + 1000) })
	return table
}

// amount returns an integer itself, and the length of anything else.
func amount(v Value) float64 {
	if n, isInt := v.Data.(int); isInt {
		return float64(n)
	}
	return float64(max(lengthOf(v.Data), 0))
}

func occurrences(part any, in Value) float64 {
	return float64(strings.Count(in.Data.(string), part.(string)))
}

// costOfCounting ignores the step, as Go's integers may wrap around with a large one.
func costOfCounting(args []Value) float64 {
	reach := 0.0
	for _, arg := range args {
		reach += math.Abs(amount(arg))
	}
	return reach * entrySize
}

var numberInVerb = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[^a-zA-Z%]*[\d*][^a-zA-Z%]*`) })

func costOfFormat(args []Value) float64 {
	const widest = 1e6 // Go's own limit
	format, largest := args[0].Data.(string), 0
	for _, arg := range args[1:] {
		largest = max(largest, sizeOf(arg.Data, 0, maxBytes))
	}
	size := float64(strings.Count(format, "%")) * float64(largest)
	if strings.ContainsAny(format, "0123456789*") {
		for _, verb := range numberInVerb().FindAllString(format, -1) {
			width, err := strconv.ParseFloat(strings.TrimLeft(verb, "%-+# ."), 64)
			if err != nil {
				width = widest
			}
			size += min(width, widest) * float64(1+largest/entrySize)
		}
	}
	return size
}
