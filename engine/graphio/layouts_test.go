package graphio_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/rggbench/engine/graphio"
	"example.com/rggbench/engine/input"
	"example.com/rggbench/engine/result"
)

const (
	path3  = "1-2 2-3"
	abc    = "a-b b-c"
	square = "0-1 0-3 1-2 2-3"
)

// star returns a line in this format for each number from 1 to last.
func star(last int, format string) (text string) {
	for k := range last {
		text += fmt.Sprintf(format+"\n", k+1)
	}
	return text
}

// layouts are files as people save them, with the graph that each must give.
var layouts = []struct{ name, text, want string }{
	{"spaces", "1 2\n2 3\n", path3},
	{"aligned", "  1    2\n  2 \t 3  \n", path3},
	{"tabs", "1\t2\n2\t3\n", path3},
	{"tabs and one row by hand", "1\t2\n2\t3\n3 4\n", "1-2 2-3 3-4"},
	{"doubled tabs", "1\t\t2\n2\t\t3\n", path3},
	{"mixed blanks", "1 2\t5\n2 3\t6\n3 4\t0\n4 5\t1\n", "1-2 2-3 4-5"},
	{"commas with spaces", "1 , 2\n2, 3\n", path3},
	{"semicolons and decimal commas", "a;b;0,5\nb;c;1,5\nc;a;0,0\n", abc},
	{"spaces and decimal commas", "1 2 0,5\n2 3 1,5\n", path3},
	{"comments", "# one\n% two\n1 2 # three\n\n#4 5\n  # six\n2 3\n", path3},
	{"empty rows", "\n\na,b\n,\n  \nb,c\n,,\n", abc},
	{"holes", "10 2\n1 10\n", "1-10 2-10"},
	{"large ids", "12345678901234567890 999999999\n1000000000 999999999\n", "999999999-1000000000 999999999-12345678901234567890"},
	{"negative ids", "-1 2\n-5 -1\n", "-5--1 -1-2"},
	{"padded ids", "007 7\n7 8\n", "007-7 7-8"},
	{"numbers and names", "b 10\n10 9\n9 a\n", "9-10 9-a 10-b"},
	{"floats in one column", "source,target\n1,2.0\n2,3.0\n", path3},
	{"savetxt", "1.0e+00 2.0e+00\n2.0e+00 3.0e+00\n", "1.0e+00-2.0e+00 2.0e+00-3.0e+00"},
	{"loop", "1 2\n3 3\n2 4\n", "1-2 2-4 3"},
	{"zero weight", "1 2 .5\n3 4 0.0\n", "1-2 3 4"},
	{"optional weight", "1 2 5\n2 3\n3 4 0\n4 5\n", "1-2 2-3 4-5"},
	{"text third column", "1 2 friend\n2 3 foe\n", path3},
	{"free text", "1 2 met at school\n2 3 x\n3 4 a b\n4 5 c d e f\n", "1-2 2-3 3-4 4-5"},
	{"timestamps", "1 2 1 900\n2 3 1 901\n3 4 0 902\n", "1-2 2-3 4"},
	{"networkx", "a b {}\nb c {'color': 'red', 'weight': 2}\nc a {'weight': np.float64(0.0)}\n", abc},
	{"quotes", "\"Doe, J\",\"a \"\"b\"\"\" \n\"Doe, J\", Zoë\n", `Doe, J-Zoë Doe, J-a "b"`},
	{"quoted numbers", "\"1\",2\n\"2\",\"3\"\n", path3},
	{"quotes and spaces", "\"New York\" Paris\nParis  \"San Juan\"\n", "New York-Paris Paris-San Juan"},
	{"bare quote", "5\" disk,b\nb,c\n", `5" disk-b b-c`},
	{"line break in a cell", "source,target,note\na,b,\"one\n# two\"\nb,c,\n", abc},
	{"labels with spaces", "New York\tLa Paz, BO\nLima\tNew York\n", "La Paz, BO-New York Lima-New York"},
	{"hashtags", "#go,#rust\n# note\n#rust,zig\n", "#go-#rust #rust-zig"},
	{"hashtags below a header", "source,target\n#go,bob\n# note\nbob,cy\n", "#go-bob bob-cy"},
	{"two spellings of an accent", "é,b\ne\u0301,c\n", "b-é c-é"},
	{"latin-1", "\xe9,b\nb,c\n", "b-c b-\xe9"},
	{"header", "source,target\n1,2\n2,3\n", path3},
	{"header over names", "From To\na b\nb c\n", abc},
	{"unknown header over numbers", "hero comic\n1 2\n2 3\n3 4\n", "1-2 2-3 3-4"},
	{"unknown header with a number column", "hero,comic,year\na,b,0\nb,c,1999\n", abc},
	{"paired header", "Person A,Person B\nann,bob\nbob,cy\n", "ann-bob bob-cy"},
	{"paired names as data", "node1,node2\nnode3,node4\n", "node1-node2 node3-node4"},
	{"header with labels for names", "a,b,weight\na,b,1\nb,c,2\n", abc},
	{"header in words", "Source Node Target Node\n1 2\n2 3\n", path3},
	{"header without the weight", "source target\n1 2 1\n2 3 1\n3 4 0\n", "1-2 2-3 4"},
	{"repeated header", "from,to\n1,2\nfrom,to\n2,3\n", path3},
	{"commented header", "# source, target, time\n1,2,0\n2,3,5\n", path3},
	{"gephi", "Source,Target,Type,Id,Weight\na,b,Undirected,0,1\nb,c,Undirected,1,2\nc,a,Undirected,2,0\n", abc},
	{"reversed columns", "Weight,Id,Target,Source\n1,7,b,a\n2,8,c,b\n0,9,a,c\n", abc},
	{"neo4j", ":START_ID,role,:END_ID\na,x,b\nb,y,c\n", abc},
	{"empty weight column", "source,target,weight\na,b,\nb,c,\n", abc},
	{"trailing separator", "from,to,\n1,2,\n2,3,\n", path3},
	{"pandas index", ",source,target\n0,a,b\n1,b,c\n", abc},
	{"pandas index, unknown names", ",hero,comic,weight\n0,1,2,1\n1,2,3,4\n2,3,4,0\n3,1,2,1\n", "1-2 2-3 4"},
	{"pandas index twice", ",Unnamed: 0,source,target\n0,0,a,b\n1,1,b,c\n", abc},
	{"pandas default names", ",0,1\n0,5,6\n1,6,7\n2,7,8\n", "5-6 6-7 7-8"},
	{"pandas default names alone", "0,1\na,b\nb,c\n", abc},
	{"pandas index alone", "0,a,b\n1,b,c\n2,c,d\n", "a-b b-c c-d"},
	{"pandas stacked matrix", ",,0\na,b,1\na,c,0\nb,c,1\n", abc},
	{"edge ids", "id,node1,node2\n7,1,2\n9,2,3\n", path3},
	{"write.csv", "\"\",\"V1\",\"V2\"\n\"1\",5,6\n\"2\",6,7\n\"3\",7,8\n", "5-6 6-7 7-8"},
	{"write.table", "\"from\" \"to\"\n\"1\" \"a\" \"b\"\n\"2\" \"b\" \"c\"\n", abc},
	{"title", "Friends in 2024, by class\n\nsource,target\na,b\nb,c\n", abc},
	{"padded title", "Friends,,\n,,\nwho,whom,weight\na,b,1\nb,c,1\n", abc},
	{"title without a header", "My network\n\n1 2\n2 3\n", path3},
	{"title over names", "Who knows whom\na b\nb c\n", abc},
	{"sep line", "sep=;\nfrom;to\na;b\nb;c\n", abc},
	{"table off the corner", ",,,\n,from,to,\n,a,b,\n,b,c,\n", abc},
	{"snap", "# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n", path3},
	{"konect", "% sym positive\n% 4 3 3\n1 2\t1 10\n2 3\n3 2\t2\n2 1 1\t11\n", path3},
	{"konect bipartite", "% bip unweighted\n1 1\n1 2\n2 1\n", "left 1-right 1 left 1-right 2 left 2-right 1"},
	{"declared nodes", "# nodes 0 to 3\n1 2\n", "0 1-2 3"},
	{"escaped letters", "%note\n%C3%85s\tb\nb\tc\n", "%C3%85s-b b-c"},
	{"thousands", "a;b;1.234,5\nb;c;1,234,567\nc;a;0\n", abc},
	{"arrows", "1 -> 2\n2 -> 3\n", path3},
	{"time first", "t,i,j\n900,1,2\n920,2,3\n", path3},
	{"header of common words", "Actor,Movie\na,b\nb,c\n", abc},
	{"write.table without quotes", "V1 V2\n" + star(9, "%d a b") + "10 b c\n", abc},
	{"networkx with a weight first", "a b {'weight': 1}\nb c {'weight': 2}\n", abc},
	{"ratings", "1 x 1\n2 x 2\n3 y 3\n4 y 4\n", "1-x 2-x 3-y 4-y"},
	{"colon between", "1 : 2\n2 : 3\n", path3},
	{"colons in labels", "1:5,1:7\n1:7,2:5\n", "1:5-1:7 1:7-2:5"},
	{"tuples as labels", "(0, 0)\t(0, 1)\n(0, 1)\t(1, 1)\n", "(0, 0)-(0, 1) (0, 1)-(1, 1)"},
	{"members with dates", "a x 2020-01-01\nb x 2020-01-02\nc y 2020-01-03\n", "a-x b-x c-y"},
	{"names with optional weights", "a b 2\nb c\n", abc},
	{"optional note", "a,b,old friends\nb,c\n", abc},
	{"sif below a header", "source type target\na pp b\nb pd c\n", abc},
	{"contacts below a header", "time source target\n900 1 2 3B 3B\n920 2 3 3B 4A\n", path3},
	{"kinds in capitals", "Ann Bob Friend\nBob Cy Foe\n", "Ann-Bob Bob-Cy"},
	{"weights as large as the nodes", "1 2 4\n1 3 3\n2 4 1\n3 5 2\n4 5 5\n", "1-2 1-3 2-4 3-5 4-5"},
	{"addresses", "10.0.12.4 10.0.12.5 3\n10.0.12.5 10.0.12.6 1\n", "10.0.12.4-10.0.12.5 10.0.12.5-10.0.12.6"},
	{"tiny weighted list", "0 1 5\n1 2 5\n2 0 7\n", "0-1 0-2 1-2"},

	{"mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n% note\n4 4 2\n2 1\n3 2\n", "1-2 2-3 4"},
	{"mtx with one %", "%MatrixMarket matrix coordinate pattern symmetric \n3 3 2\n2 1\n3 2\n", path3},
	{"mtx in capitals", "%%MATRIXMARKET MATRIX Coordinate Real General\n\n 3  3  3\n1 2 .04\n2 3 1e-9\n1 3 0e0\n", path3},
	{"mtx pattern with values", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2 9\n2 3 4\n", path3},
	{"mtx without a banner", "3 3 2\n2 1\n3 2\n", path3},
	{"mtx without entries", "%%MatrixMarket matrix coordinate integer general\n2 2 0\n", "1 2"},
	{"mtx array", "%%MatrixMarket matrix array real general\n3 3\n0\n1\n0\n0\n0\n2.5\n0\n0\n0\n", path3},
	{"mtx symmetric array", "%%MatrixMarket matrix array integer symmetric\n3 3\n0\n1\n0\n7\n1\n0\n", path3},

	{"metis", "% note\n5 2\n2\n1 3\n% note\n2\n\n\n", "1-2 2-3 4 5"},
	{"metis without its last empty lines", "5 2\n2\n1 3\n2\n", "1-2 2-3 4 5"},
	{"metis edge weights", "3 2 1\n2 7\n1 7 3 9\n2 9\n", path3},
	{"metis node weights", "3 2 011 2\n4 0 2 7\n5 5 1 7 3 9\n1 1 2 9\n", path3},
	{"metis node sizes", "3 2 100\n9 2\n9 1 3\n9 2\n", path3},
	{"metis without edges", "3 0\n\n\n\n", "1 2 3"},

	{"matrix", "0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n", square},
	{"upper triangle", "0,2,0,.5,\n0,0,1,0,\n0,0,0,3,\n0,0,0,0,\n", square},
	{"matrix of truth values", "False,True,False,True\nTRUE,FALSE,TRUE,FALSE\n0,1,0,1\n1,0,1,0\n", square},
	{"matrix with a title", "Adjacency of the ring\n\n0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n", square},
	{"matrix with a zero row", "0 1 0 0\n1 0 0 0\n0 0 0 0\n0 0 0 1\n", "0-1 2 3"},
	{"tiny matrix of fractions", "0 .5 0\n.5 0 .2\n0 .2 0\n", "0-1 1-2"},
	{"labelled matrix", ",c,b,a\nc,0,1,0\nb,1,0,1\na,0,1,0\n", "c-b b-a"},
	{"labelled matrix with a corner", "id;10;20;5\n10;0;1;0\n20;1;0;1\n5;0;1;0\n", "10-20 20-5"},
	{"labelled matrix, columns shuffled", ",b,c,a\na,1,0,0\nb,0,1,1\nc,1,0,0\n", abc},
	{"matrix with two spellings of an accent", ",a,b,c,e\u0301\na,0,1,0,0\nb,1,0,0,1\nc,0,0,0,0\né,0,1,0,0\n", "a-b b-é c"},
	{"spreadsheet matrix", "Who knows whom,,,\n,a,b,c\na,-,1,\nb,,-,2\nc,,,-\n", abc},
	{"pandas matrix", ",0,1,2,3\n0,0,1,0,1\n1,1,0,1,0\n2,0,1,0,1\n3,1,0,1,0\n", square},
	{"pandas matrix without an index", "0,1,2,3\n0,1,0,1\n1,0,1,0\n0,1,0,1\n1,0,1,0\n", square},
	{"matrix with names above", "a b c d\n0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0\n", "a-b b-c d"},
	{"matrix with names beside", "a 0 1 0 0\nb 1 0 1 0\nc 0 1 0 0\nd 0 0 0 0\n", "a-b b-c d"},
	{"write.table matrix", "\"a\" \"b\" \"c\"\n\"a\" 0 1 0\n\"b\" 1 0 1\n\"c\" 0 1 0\n", abc},
	{"write.csv matrix", "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",0,1,0,0\n\"2\",1,0,1,0\n\"3\",0,1,0,0\n\"4\",0,0,0,0\n", "1-2 2-3 4"},
	{"matrix of nodes named like a header", ",from,to,via\nfrom,0,1,0\nto,1,0,1\nvia,0,1,0\n", "from-to to-via"},
}

func TestLayouts(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, c := range layouts {
		wide, _ := utf16.String(c.text)
		saves := map[string]string{
			"as it is":        c.text,
			"gzip":            gzipped(c.text),
			"CRLF":            strings.ReplaceAll(c.text, "\n", "\r\n"),
			"CR":              strings.ReplaceAll(c.text, "\n", "\r"),
			"byte-order mark": "\uFEFF" + c.text,
			"UTF-16":          wide,
			"padded":          c.text + strings.Repeat("\n", 100), // long enough for the quick path
		}
		if !strings.HasSuffix(c.text, "\n\n") {
			saves["no last line end"] = strings.TrimSuffix(c.text, "\n")
		}
		if c.name == "latin-1" {
			delete(saves, "UTF-16")
		}
		for how, text := range saves {
			if file, err := readBytes(text, graphio.Layout{}); err != nil {
				t.Errorf("%s, %s: %v", c.name, how, err)
				break
			} else if got := spell(t, file); got != c.want {
				t.Errorf("%s, %s: read %q as %s, not %q", c.name, how, got, file.Input.Format, c.want)
				break
			}
		}
	}
}

// refusals are files that must give an input error, with a pattern for its message.
var refusals = []struct{ text, message string }{
	{"", "stdin: the file is empty"},
	{"# nothing\n\n", "only comments"},
	{"source,target\n", "no edges"},
	{"1 2\n2 3\n4\n5 6\n", "stdin:3: an edge needs two nodes"},
	{"7\n1 2\n2 3\n", "stdin:1: an edge needs two nodes"},
	{star(12, "0,%d") + "#N/A,3\n", "stdin:13: .*no number"},
	{"source,weight\na,1\nb,2\n", "an edge needs two nodes"},
	{star(30, "0|%d"), "stdin:1: an edge needs two nodes"},
	{star(12, "0 %d") + "no edge\n", "stdin:13: .*no number.*--format edgelist"},
	{"13 12\n" + star(12, "0 %d"), "stdin:1: .*numbers of nodes and edges: use --header"},
	{"from to\nRome Oslo\nNew York Rome\nOslo Lima\n", "stdin:3: .*needs quotes"},
	{"%%MatrixMarket matrix coordinate pattern general\n% 3 3 1\n1 2\n", "stdin:3: .*no size line.*--format edgelist"},
	{"a,b\nb,\nc,d\n", "stdin:2: .*column 2"},
	{"1 2 1\n2 3 -1\n", "stdin:2: .*negative.*--weights"},
	{"1 2 1\n2 3 nan\n3 4 1\n4 5 1\n", `stdin:2: the weight "nan"`},
	{"source,target,weight\na,b,1\nb,c,\n", "stdin:3: the weight is missing.*--weights ignore"},
	{"source,target,weight\n1,2,1\n2,3\n" + strings.Repeat("1,2,1\n", 20), "stdin:3: the weight is missing"},
	{"source,target\na,b\nDoe, J,c\nb,c\n", "stdin:3: .*needs quotes"},
	{"source,target\n1,2\n1,2,3\n" + strings.Repeat("1,2\n", 20), "stdin:3: .*needs quotes"},
	{"a,b\nb,c\n\"c,d\nd,e\n", "stdin:3: .*quote"},
	{"1 2\n2 3\x00\x00\n", "stdin:2: .*NUL"},
	{"0 1 1\n1 0 1\n1 1 0\n", "3×3 matrix or an edge list: use --format"},
	{"3 3\n2 3\n1 3\n1 2\n", "METIS file or an edge list: use --format"},
	{"0 1 2 3 4\n1 5 6 7\n2 8 9\n3 9\n", "stdin:1: .*adjacency list"},
	{"0 1 2 3 4\n1 5 6 7\n2 8 9\n2 9\n", "stdin:1: .*different lengths"},
	{"0.1 0.2 0.3\n0.4 0.5 0.6\n0.7 0.8 0.9\n0.2 0.1 0.4\n", "fractions"},
	{"% sym unweighted\n% 3 3 3\n1 2\n2 3\n", "stdin:4: .*truncated after 2 of its 3 edges"},
	{"# Nodes: 90 Edges: 5\n1 2\n2 3", "stdin:3: .*truncated"},
	{"# nodes 0 to 999999999999\n0 1\n", "more than the limit"},
	{"# nodes 0 to 99999999\n0 1\n", "memory budget"},
	{"0 1 0 1 0\n1 0 1 0 0\n0 1 0 1 1\n", "stdin:3: .*3 rows and 5 columns"},
	{"0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n0 0 1 1\n", "stdin:5: .*not square"},
	{"0 1 0 1\n1 0 1 0\n0 1 0\n1 0 1 0\n", "stdin:3: the row has 3 numbers"},
	{"0 1 0 1\n1 0 1 0\n0 ? 0 1\n1 0 1 0\n", `stdin:3: the cell "\?"`},
	{"0 1 0 1\n1 0 -1 0\n0 1 0 1\n1 0 1 0\n", "stdin:2: .*negative"},
	{",p,q,r,s\na,0,1,0,1\nb,1,0,1,0\nc,0,1,0,1\nd,1,0,1,0\n", "stdin:2: .*--format matrix"},
	{"%%MatrixMarket matrix coordinate pattern general\n", "no size line"},
	{"%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n", "stdin:3: .*truncated after 1 of the 2"},
	{"%%MatrixMarket matrix coordinate pattern general\n3 3 1\n1 2\n2 3\n", "has 2 entries"},
	{"%%MatrixMarket matrix coordinate pattern general\n3 3 30\n1 4\n" + strings.Repeat("1 2\n", 29), `stdin:3: "4" is no index`},
	{"%%MatrixMarket matrix coordinate pattern general\n3 3 30\n0 1\n" + strings.Repeat("1 2\n", 29), `stdin:3: "0" is no index`},
	{"%%MatrixMarket matrix coordinate real general\n3 3 1\n1 2\n", "stdin:3: .*incomplete"},
	{"%%MatrixMarket matrix coordinate pattern general\n3 4 1\n1 2\n", "stdin:2: the matrix is 3×4"},
	{"%%MatrixMarket matrix coordinate pattern general\n1000000000000 1000000000000 1\n1 2\n", "stdin:2: .*more than the limit"},
	{"%%MatrixMarket matrix coordinate pattern general\n900000000 900000000 1\n1 2\n", "stdin:2: .*memory budget"},
	{"%%MatrixMarket matrix coordinate complex general\n2 2 1\n1 2 1 1\n", "stdin:1: .*complex"},
	{"%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n", "truncated after 3 of the 4"},
	{"9 14\n2 3 4 5\n1 3 4 5 6\n1 2 4 5 7 8\n1 2 3 5 7 8 9\n1 2 3 4\n", "stdin:6: .*truncated after 5 of the 9 nodes"},
	{gzipped(strings.Repeat("1 2\n", 99))[:25], `stdin:\d+: the gzip data are truncated`},
	{"PK\x03\x04", "zip archive"},
	{"Creator \"x\"\ngraph\n[\n node [ id 1 ]\n]\n", "GML"},
	{"*Vertices 2\n1 a\n2 b\n*Edges\n1 2\n", "Pajek"},
	{"c note\np edge 2 1\ne 1 2\n", "stdin:3: .*DIMACS"},
	{star(300, "c note %d") + "p max 3 2\nn 1 s\na 1 2 7\na 2 3 7\n", "stdin:303: .*DIMACS"},
	{"e 1 2\ne 2 3\n", "stdin:1: .*DIMACS"},
	{"a pp b\nc pd d\n", "stdin:1: .*SIF.*--format edgelist"},
	{"a\tbinds to\tb\nb\tblocks\tc\nc\tblocks\td\n", "stdin:1: .*SIF"},
	{"1 pp 2\n2 pp 3 4\n5\n", "stdin:1: .*SIF"},
	{"(1, 2)\n(2, 3)\n", "stdin:1: .*tuples.*--format edgelist"},
	{"[('a', 'b'),\n ('b', 'c')]\n", "stdin:1: .*tuples"},
	{"1: 2\n2: 3\n", "stdin:1: .*colon.*--format edgelist"},
	{"1: 2 3 4\n2: 3\n3: 4\n", "stdin:1: .*colon"},
	{"a: b, c\nb: c, d\n", "stdin:1: .*colon"},
	{"1 2;\n2 3;\n", "stdin:1: .*semicolon.*--format edgelist"},
	{"1 2 1;\n2 3 0;\n", "stdin:1: .*semicolon"},
	{"Rome Oslo\nNew York Rome\nRome Lima\n", "stdin:2: .*more words.*--format edgelist"},
	{"New York Rome\nRome Oslo\nRome Lima\n", "stdin:1: .*more words"},
	{"Rome Oslo 1\nRome La Paz 2\nRome Lima 1\n", "stdin:2: .*more words"},
	{"# GMT\n0 1 2\n1 2\n2 3\n3\n", "stdin:2: .*adjacency list.*--format edgelist"},
	{"1 2\n2 3 4\n3 1\n4 1\n", "stdin:2: .*adjacency list"},
	{"0 1\n1 {}\n1 1\n2 {}\n2 0\n", "stdin:1: .*multiline"},
	{"a,b,c\nb,c\nc,a\n", "stdin:1: .*adjacency list"},
	{star(12, "%d 1 2 3"), "stdin:1: .*adjacency list"},
	{"900 1 2\n900 2 3\n920 1 2\n940 3 4\n", "stdin:1: .*a time.*--format edgelist"},
	{star(9, "%d0 21 22 A B\n%[1]d0 22 23 B B"), "stdin:1: .*a time"},
	{"1700000900 7 2\n1700000100 3 8\n1700000500 1 5\n1700000200 9 4\n1700000700 6 1\n", "stdin:1: .*a time"},
	{"2024-03-01,1,2\n2024-01-09,2,3\n", "stdin:1: .*a time"},
	{"12:30 ann bob\n09:15 cy dee\n", "stdin:1: .*a time"},
	{"0 9 1\n1 0 2\n2 1 3\n3 2 4\n4 3 5\n5 4 6\n6 5 7\n7 6 8\n8 7 9\n9 8 0\n", "stdin:1: .*adjacency list"},
	{"ann bob cy\nbob ann cy\ncy ann dee\ndee cy bob\n", "stdin:1: .*hold names too.*--format edgelist"},
	{"ann lee bob kay\nbob kay cy fox\n", "stdin:1: .*hold names too"},
	{"New York San Juan\nLas Vegas La Paz\n", "stdin:1: .*hold names too"},
	{"who,whom\n" + star(9, "a,n%d\nb,n%[1]d"), "stdin:1: .*header or an edge: use --header"},
	{"<?xml version=\"1.0\"?>\n<graphml a=\"b\">\n", "XML"},
	{string(result.NPYHeader("|u1", 2, 3)) + "\x00\x00\x00\x00\x00\x00", "2×3"},
	{string(result.NPYHeader("|u1", 2, 2)) + "\x00\x01\x01", "truncated in row 2"},
	{string(result.NPYHeader("|u1", 1, 1)) + "\x00\x01", "goes on after"},
	{string(result.NPYHeader("|i1", 2, 2)) + "\x00\xff\x01\x00", `entry \[0, 1\]: .*negative`},
	{string(result.NPYHeader("<f2", 2, 2)) + "\x00\x00\x00\x00\x00\x7e\x00\x00", `entry \[1, 0\]: NaN`},
	{string(result.NPYHeader("<c16", 2, 2)), "bools, integers or floats"},
	{string(result.NPYHeader("|b1", 1e12, 1e12)), "more than the limit"},
	{string(result.NPYHeader("|b1", 1e6, 1e6)), "memory budget"},
	{string(result.NPYHeader("|b1", 0, 0)), "no nodes"},
}

func TestRefusals(t *testing.T) {
	for _, c := range refusals {
		_, err := readBytes(c.text, graphio.Layout{})
		if !input.Is(err) || !regexp.MustCompile(c.message).MatchString(err.Error()) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%.70q gives %v, not %q", c.text, err, c.message)
		}
	}
}

func TestFlagsSettleWhatIsAmbiguous(t *testing.T) {
	const signed, tiny = "1 2 -1\n2 3 1\n3 4 0\n4 5 2\n", "0 1 0\n1 0 1\n0 1 0\n"
	for _, c := range []struct {
		layout     graphio.Layout
		text, want string
	}{
		{graphio.Layout{Weights: "nonzero"}, signed, "1-2 2-3 4-5"},
		{graphio.Layout{Weights: "positive"}, signed, "1 2-3 4-5"},
		{graphio.Layout{Weights: "ignore"}, signed + strings.Repeat("\n", 64), "1-2 2-3 3-4 4-5"},
		{graphio.Layout{Format: "matrix"}, tiny, "0-1 1-2"},
		{graphio.Layout{Format: "edgelist"}, tiny, "0-1"},
		{graphio.Layout{Format: "metis"}, "3 3\n2 3\n1 3\n1 2\n", "1-2 1-3 2-3"},
		{graphio.Layout{Header: "yes"}, "hero,comic\na,b\nb,c\n", abc},
		{graphio.Layout{Format: "edgelist"}, "1 2 5\n2 3\n", path3},
		{graphio.Layout{Format: "edgelist"}, "a b old friends\nb c\n", abc},
		{graphio.Layout{Header: "yes"}, "3 2\n1 2\n2 3\n", path3},
		{graphio.Layout{Header: "no"}, "from to\na b\n", "a-b from-to"},
	} {
		if file, err := readBytes(c.text, c.layout); err != nil || spell(t, file) != c.want {
			t.Errorf("%+v on %q gives %v, %v", c.layout, c.text, file, err)
		}
	}
	if _, err := readBytes(tiny, graphio.Layout{Format: "gml"}); !input.Is(err) || !strings.Contains(err.Error(), "--format") {
		t.Errorf("an unknown format gives %v", err)
	}
}

func TestNotices(t *testing.T) {
	for text, want := range map[string]string{
		"1 2\n2 3\n":                           "",
		"0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n": "",
		"1 2 1\n2 1 1\n1 2 1\n1 2 3\n3 3 1\n1 3 0\n": "stdin: read as a simple undirected graph: " +
			"1 reverse direction merged, 1 loop dropped, 2 repeats dropped, 1 zero weight taken as no edge, 1 weight taken as 1",
		"# Nodes: 3 Edges: 4\n1 2\n2 3\n":    "stdin: its comments announce 4 edges, but it lists 2",
		"#a,b\nb,c\nc,d\n":                   "stdin: line 1 was skipped as a comment: if it is an edge, put its first label in quotes",
		"1 x\n" + star(40, "0 %d") + "y 2\n": "stdin: only 2 rows, from line 1 on, have a label that is no number: they were read as edges",
		"7 8\n8 7.0\n7 9\n":                  `stdin: the labels "7" and "7.0" are the same number, but are different nodes`,
		"My own network\n\n1 2\n2 3\n":       "stdin: skipped 1 row above line 3 as a title",
		"who,whom\na,b\na,c\na,d\na,e\na,f\n": `stdin: line 1 was read as an edge, ` +
			`though "who" and "whom" occur nowhere else: if it is a header, use --header yes`,
	} {
		file, err := readBytes(text, graphio.Layout{})
		must(t, err)
		if got := strings.Join(file.Notices, "\n"); got != want {
			t.Errorf("%q gives the notices %q", text, got)
		}
	}
}
