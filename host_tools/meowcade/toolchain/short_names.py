"""The names that linking gives out.

MicroPython keeps each distinct name in the heap for ever, unless its own image already has it. So we use names that it
has, and that no pupil would choose. They are only names: `PA0` in linked code has nothing to do with that pin.

First come those that a compiled module gives by number (`static_qstr_list` in py/makeqstrdata.py). For any other, the
loader searches all the names that it knows, which takes a Meowbit up to 0.4 ms. Then come its pins and registers.
"""

import itertools
from collections.abc import Container, Iterable, Iterator

_MISSING_PINS = {"PA13", "PA14", "PB11"}
_PINS = [f"P{port}{number}" for number in range(16) for port in "ABC" if f"P{port}{number}" not in _MISSING_PINS]
_REGISTERS = """
    CRC PWR RCC ADC1 DMA1 DMA2 EXTI I2C1 I2C2 I2C3 IWDG SDIO SPI1 SPI2 SPI3 SPI4 TIM1 TIM2 TIM3 TIM4 TIM5 TIM9 WWDG
    GPIOA GPIOB GPIOC GPIOD GPIOE GPIOH TIM10 TIM11 ADC_DR ADC_SR CRC_CR CRC_DR DBGMCU I2C_DR PWR_CR RCC_CR RTC_CR
    RTC_DR RTC_TR SPI_DR SPI_SR SYSCFG TIM_OR TIM_SR USART1 USART2 USART6 ADC_CR1 ADC_CR2 ADC_HTR ADC_LTR CRC_IDR
    EXTI_PR I2C_CCR I2C_CR1 I2C_CR2 I2C_SR1 I2C_SR2 I2S2EXT I2S3EXT IWDG_KR IWDG_PR IWDG_SR PWR_CSR RCC_CIR RCC_CSR
    RTC_ISR RTC_SSR RTC_WPR SPI_CR1 SPI_CR2 TIM_ARR TIM_CNT TIM_CR1 TIM_CR2 TIM_DCR TIM_EGR TIM_PSC TIM_RCR WWDG_CR
"""
_SPECIAL_METHODS = """
    __enter__ __exit__ __delitem__ __setitem__ __dir__ __int__ __new__ __next__ __repr__ __str__ __main__ __qualname__
"""
# A game sets attributes of its own on the kit's objects, so only these can name ours.
_UNLIKELY_WORDS = """
    ArithmeticError AssertionError BaseException EOFError GeneratorExit IndentationError IndexError KeyboardInterrupt
    LookupError OverflowError StopIteration SyntaxError SystemExit ZeroDivisionError builtins bytecode classmethod
    issubclass rindex rsplit staticmethod
"""
_LIKELY_WORDS = """
    NoneType any append args chr clear close divmod endswith eval extend find format from_bytes get globals hash insert
    isalpha isdigit islower isspace isupper items iter join keys little locals lower lstrip main pop popitem pow
    readinto readline remove replace repr reverse rfind rstrip sep setdefault sort split startswith strip throw to_bytes
    upper
"""
WORDS = (*_UNLIKELY_WORDS.split(), *_LIKELY_WORDS.split())
FOR_ARGUMENTS = (*_SPECIAL_METHODS.split(), *_PINS[:12])  # no global has one of these, so none is hidden
FOR_ATTRIBUTES = (*_UNLIKELY_WORDS.split(), *_PINS, *_REGISTERS.split())
FOR_GLOBALS = (*WORDS, *_PINS[12:], *_REGISTERS.split())

# Pupils' games get these, which differ from all of ours.
_MORE_REGISTERS = """
    WWDG_SR ADC_JDR1 ADC_JDR2 ADC_JDR3 ADC_JDR4 ADC_JSQR ADC_SQR1 ADC_SQR2 ADC_SQR3 DMA_HISR DMA_LISR EXTI_EMR EXTI_IMR
    FLASH_CR FLASH_SR GPIO_IDR GPIO_ODR I2C_FLTR I2C_OAR1 I2C_OAR2 IWDG_RLR RCC_BDCR RCC_CFGR RTC_CALR RTC_PRER RTC_TSDR
    RTC_TSTR RTC_WUTR TIM_BDTR TIM_CCER TIM_CCR1 TIM_CCR2 TIM_CCR3 TIM_CCR4 TIM_DIER TIM_DMAR TIM_SMCR USART_DR USART_SR
    WWDG_CFR ADC_JOFR1 ADC_JOFR2 ADC_JOFR3 ADC_JOFR4 ADC_SMPR1 ADC_SMPR2 DBGMCU_CR DMA_HIFCR DMA_LIFCR EXTI_FTSR
    EXTI_RTSR FLASH_ACR GPIO_AFR0 GPIO_AFR1 GPIO_BSRR GPIO_LCKR I2C_TRISE RCC_SSCGR RTC_BKP0R RTC_BKP1R RTC_BKP2R
    RTC_BKP3R RTC_BKP4R RTC_BKP5R RTC_BKP6R RTC_BKP7R RTC_BKP8R RTC_BKP9R RTC_TAFCR RTC_TSSSR SPI_CRCPR SPI_I2SPR
    TIM_CCMR1 TIM_CCMR2 USART_BRR USART_CR1 USART_CR2 USART_CR3 EXTI_SWIER FLASH_KEYR GPIO_BSRRH GPIO_BSRRL GPIO_MODER
    GPIO_PUPDR RTC_ALRMAR RTC_ALRMBR RTC_BKP10R RTC_BKP11R RTC_BKP12R RTC_BKP13R RTC_BKP14R RTC_BKP15R RTC_BKP16R
    RTC_BKP17R RTC_BKP18R RTC_BKP19R RTC_CALIBR RTC_SHIFTR SPI_RXCRCR SPI_TXCRCR SYSCFG_PMC USART_GTPR ADC1_COMMON
    FLASH_OPTCR GPIO_OTYPER RCC_AHB1ENR RCC_AHB2ENR RCC_AHB3ENR RCC_APB1ENR RCC_APB2ENR RCC_DCKCFGR RCC_PLLCFGR
    SPI_I2SCFGR FLASH_OPTCR1 GPIO_OSPEEDR RCC_AHB1RSTR RCC_AHB2RSTR RCC_AHB3RSTR RCC_APB1RSTR RCC_APB2RSTR RTC_ALRMASSR
    RTC_ALRMBSSR SYSCFG_CMPCR DBGMCU_APB1FZ DBGMCU_APB2FZ DBGMCU_IDCODE FLASH_OPTKEYR RCC_AHB1LPENR RCC_AHB2LPENR
    RCC_AHB3LPENR RCC_APB1LPENR RCC_APB2LPENR SYSCFG_MEMRMP RCC_PLLI2SCFGR SYSCFG_EXTICR0 SYSCFG_EXTICR1 SYSCFG_EXTICR2
    SYSCFG_EXTICR3
"""
FOR_GAMES = tuple(_MORE_REGISTERS.split())


def short_names(in_the_image: Iterable[str], taken: Container[str]) -> Iterator[str]:
    names = itertools.chain(in_the_image, (f"PZ{number}" for number in itertools.count()))
    return (name for name in names if name not in taken)
