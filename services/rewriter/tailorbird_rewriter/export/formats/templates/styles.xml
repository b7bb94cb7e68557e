<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
  <w:docDefaults>
    <w:rPrDefault>
      <w:rPr>
        <w:rFonts w:ascii="$font" w:hAnsi="$font" w:cs="$font" w:eastAsia="$chinese_font"/>
        <w:color w:val="$text_colour"/>
        <w:sz w:val="$text_size"/>
        <w:lang w:val="en-US" w:eastAsia="zh-CN"/>
      </w:rPr>
    </w:rPrDefault>
  </w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal">
    <w:name w:val="Normal"/>
    <w:qFormat/>
    <w:pPr>
      <w:widowControl/>
      <w:spacing w:before="$above_line" w:after="0" w:line="$line" w:lineRule="exact"/>
    </w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="Contact">
    <w:name w:val="Contact"/>
    <w:basedOn w:val="Normal"/>
    <w:qFormat/>
    <w:pPr>$header_background<w:spacing w:before="$above_line"/><w:jc w:val="$header_alignment"/></w:pPr>
    <w:rPr><w:color w:val="$contact_colour"/><w:sz w:val="$contact_size"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Title">
    <w:name w:val="Title"/>
    <w:basedOn w:val="Contact"/>
    <w:qFormat/>
    <w:pPr><w:spacing w:before="0" w:line="$name_line" w:lineRule="exact"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Subtitle">
    <w:name w:val="Subtitle"/>
    <w:basedOn w:val="Contact"/>
    <w:qFormat/>
    <w:pPr><w:spacing w:before="$above_line" w:after="20"/></w:pPr>
    <w:rPr><w:color w:val="$name_colour"/><w:sz w:val="$headline_size"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading1">
    <w:name w:val="heading 1"/>
    <w:basedOn w:val="Normal"/>
    <w:next w:val="Normal"/>
    <w:qFormat/>
    <w:pPr>
      <w:keepNext/>
      $title_background
      <w:spacing w:before="$above_title" w:line="$title_line" w:lineRule="exact"/>
      <w:outlineLvl w:val="0"/>
    </w:pPr>
    <w:rPr><w:b/><w:caps w:val="$title_in_capitals"/><w:color w:val="$accent_colour"/><w:sz w:val="$title_size"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="Heading2">
    <w:name w:val="heading 2"/>
    <w:basedOn w:val="Normal"/>
    <w:next w:val="Normal"/>
    <w:qFormat/>
    <w:pPr><w:keepNext/><w:outlineLvl w:val="1"/></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="EntryDetails">
    <w:name w:val="Entry Details"/>
    <w:basedOn w:val="Normal"/>
    <w:qFormat/>
    <w:pPr><w:keepNext/><w:spacing w:before="10"/></w:pPr>
    <w:rPr><w:i w:val="$subheading_in_italics"/><w:color w:val="$accent_colour"/></w:rPr>
  </w:style>
  <w:style w:type="paragraph" w:styleId="ListBullet">
    <w:name w:val="List Bullet"/>
    <w:basedOn w:val="Normal"/>
    <w:qFormat/>
    <w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr>
  </w:style>
  <w:style w:type="paragraph" w:customStyle="1" w:styleId="NumberedItem">
    <w:name w:val="Numbered Item"/>
    <w:basedOn w:val="Normal"/>
    <w:qFormat/>
    <w:pPr><w:ind w:left="420" w:hanging="360"/></w:pPr>
  </w:style>
  <w:style w:type="character" w:customStyle="1" w:styleId="Name">
    <w:name w:val="Name"/>
    <w:rPr><w:b/><w:color w:val="$name_colour"/><w:sz w:val="$name_size"/></w:rPr>
  </w:style>
  <w:style w:type="character" w:styleId="Hyperlink">
    <w:name w:val="Hyperlink"/>
    <w:rPr><w:color w:val="$accent_colour"/></w:rPr>
  </w:style>
</w:styles>
