import pytest
from lxml import etree

from tailorbird_common.documents.docx_anchors import W
from tailorbird_common.documents.docx_boxes import A, Area, Sheet, locate_text_box
from tests.parser.reading.support import NAMESPACES

DRAWING = f"""<wp:anchor xmlns:a="{A[1:-1]}">
  <wp:positionH relativeFrom="page"><wp:posOffset>1270000</wp:posOffset></wp:positionH>
  <wp:positionV relativeFrom="paragraph"><wp:posOffset>127000</wp:posOffset></wp:positionV>
  <wp:extent cx="2540000" cy="1270000"/>
  <group>
    <grpSpPr><a:xfrm><a:chOff x="0" y="0"/><a:chExt cx="10" cy="10"/></a:xfrm></grpSpPr>
    <wps:wsp>
      <wps:spPr><a:xfrm><a:off x="5" y="5"/><a:ext cx="5" cy="5"/></a:xfrm></wps:spPr>
      <wps:txbx><w:txbxContent/></wps:txbx>
    </wps:wsp>
  </group>
</wp:anchor>"""
VML = """<v:group coordsize="10,10"
  style="position:absolute;margin-left:28pt;margin-top:10pt;width:200pt;height:100pt">
  <v:shape style="left:5;top:5;width:5;height:5"><v:textbox><w:txbxContent/></v:textbox></v:shape>
</v:group>"""


@pytest.mark.parametrize("shape", [DRAWING, VML], ids=["DrawingML", "VML"])
def test_a_box_in_a_group_is_placed_by_the_group_s_scale(shape):
    content = etree.fromstring(f"<w:r {NAMESPACES}>{shape}</w:r>").find(f".//{W}txbxContent")
    assert locate_text_box(content, Sheet.of(None), Area(72, 300, 451, 0)) == Area(
        200, 360, 100, 50
    )
